package logdb

import (
	"encoding/binary"

	"github.com/ClickHouse/ch-go/proto"
)

// wireColumn is a column of any type, as the plain columns that the native format writes one after another.
type wireColumn struct {
	typeName string
	rows     int
	streams  []proto.ColInput
}

func (w wireColumn) Type() proto.ColumnType { return proto.ColumnType(w.typeName) }
func (w wireColumn) Rows() int              { return w.rows }

func (w wireColumn) EncodeState(b *proto.Buffer) {
	for _, stream := range w.streams {
		if stateful, ok := stream.(proto.StateEncoder); ok {
			stateful.EncodeState(b)
		}
	}
}

func (w wireColumn) EncodeColumn(b *proto.Buffer) {
	for _, stream := range w.streams {
		stream.EncodeColumn(b)
	}
}

func (w wireColumn) WriteColumn(out *proto.Writer) {
	for _, stream := range w.streams {
		stream.WriteColumn(out)
	}
}

// packedTexts holds strings as they are sent, each after its length. ch-go's own column would copy each once more.
type packedTexts struct {
	bytes []byte
	rows  int
}

func (t *packedTexts) Append(text string) {
	t.bytes = append(binary.AppendUvarint(t.bytes, uint64(len(text))), text...)
	t.rows++
}

func (t *packedTexts) Type() proto.ColumnType        { return proto.ColumnTypeString }
func (t *packedTexts) Rows() int                     { return t.rows }
func (t *packedTexts) EncodeColumn(b *proto.Buffer)  { b.PutRaw(t.bytes) }
func (t *packedTexts) WriteColumn(out *proto.Writer) { out.ChainWrite(t.bytes) }
