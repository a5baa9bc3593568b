package decode

import (
	"bufio"
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"
)

const (
	// LeastZstdWindow is the least that a window counts as. Each further size is twice the one before.
	LeastZstdWindow = 1 << 20
	zstdWindowSizes = 6
	// maxZstdWindow bounds a decoder's memory, at 32 MiB. Every level up to 20 stays within it.
	maxZstdWindow = LeastZstdWindow << (zstdWindowSizes - 1)
	// zstdBuffers is a decoder's memory beside its window.
	zstdBuffers = 512 << 10
)

func newZstdDecoder() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecodeAllCapLimit(true))
}

// wholeDecoder uses its output as the window, whatever size a frame asks for.
type wholeDecoder struct {
	*zstd.Decoder
	output []byte
}

func (d *Decompressor) wholeZstd(body []byte, limit int) ([]byte, bool) {
	whole, _ := d.wholes.Get().(*wholeDecoder)
	if whole == nil || cap(whole.output) != limit {
		decoder, err := newZstdDecoder()
		if err != nil {
			return nil, false
		}
		whole = &wholeDecoder{decoder, make([]byte, 0, limit)}
	}
	defer d.wholes.Put(whole)
	plain, err := whole.DecodeAll(body, whole.output)
	if err != nil || len(plain) >= limit {
		return nil, false
	}
	return bytes.Clone(plain), true
}

func (d *Decompressor) openZstd(source *bufio.Reader, reserve func(int64) error) (_ io.ReadCloser, err error) {
	frames := &zstdFrames{source: source, reserve: reserve}
	if err := frames.startFrame(); err != nil && err != io.EOF { //nolint:errorlint // an empty body has no lines
		return nil, err
	}
	decoder, _ := d.streams[frames.windowSize].Get().(*zstd.Decoder)
	if decoder == nil {
		if decoder, err = newZstdDecoder(); err != nil {
			return nil, err
		}
	}
	return &zstdStream{decoder, frames, d}, decoder.Reset(frames)
}

type zstdStream struct {
	decoder *zstd.Decoder
	frames  *zstdFrames
	owner   *Decompressor
}

func (s *zstdStream) Read(p []byte) (int, error) { return s.decoder.Read(p) }

func (s *zstdStream) Close() error {
	err := s.decoder.Reset(nil)
	if err == nil {
		s.owner.streams[s.frames.windowSize].Put(s.decoder)
	}
	return err
}

// zstdFrames passes a stream on as it is, and reserves each frame's window before the decoder
// learns of it. Files that were joined have several frames, and a later one may need more.
type zstdFrames struct {
	source  *bufio.Reader
	reserve func(int64) error
	// windowSize is which of the zstdWindowSizes holds the largest window so far, and reserved what that takes.
	windowSize int
	reserved   int64

	// left counts the bytes up to the next header, which is a block's while inFrame is set.
	left              int
	inFrame, checksum bool
}

func (f *zstdFrames) Read(p []byte) (int, error) {
	if f.left == 0 {
		next := f.startFrame
		if f.inFrame {
			next = f.startBlock
		}
		if err := next(); err != nil {
			return 0, err
		}
	}
	n, err := f.source.Read(p[:min(len(p), f.left)])
	f.left -= n
	return n, err
}

func (f *zstdFrames) startFrame() error {
	var header zstd.Header
	for size := 1; ; size++ { // no further than need be, as a pipe may pause
		head, err := f.source.Peek(size)
		if err == io.EOF && size > 1 { //nolint:errorlint // a wrapped EOF is a failure
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return err
		}
		if err = header.Decode(head); err == nil {
			break
		} else if err != io.ErrUnexpectedEOF { //nolint:errorlint // it is returned as it is
			return err
		}
	}
	f.left, f.inFrame, f.checksum = header.HeaderSize+int(header.SkippableSize), !header.Skippable, header.HasCheckSum
	window := header.WindowSize
	if header.SingleSegment {
		window = header.FrameContentSize
	}
	if window > maxZstdWindow {
		return zstd.ErrWindowSizeExceeded
	}
	for window > LeastZstdWindow<<f.windowSize {
		f.windowSize++
	}
	more := LeastZstdWindow<<f.windowSize + zstdBuffers - f.reserved
	if f.reserved += more; more == 0 {
		return nil
	}
	return f.reserve(more)
}

// startBlock reads a block's header, as RFC 8878 has it.
func (f *zstdFrames) startBlock() error {
	const headerBytes, checksumBytes, repeatedByte = 3, 4, 1
	head, err := f.source.Peek(headerBytes)
	if err != nil {
		return err
	}
	bits := int(head[0]) | int(head[1])<<8 | int(head[2])<<16
	last, kind, size := bits&1 == 1, bits>>1&3, bits>>3
	if kind == repeatedByte {
		size = 1
	}
	if f.left, f.inFrame = headerBytes+size, !last; last && f.checksum {
		f.left += checksumBytes
	}
	return nil
}
