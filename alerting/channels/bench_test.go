package channels_test

import (
	"net/http"
	"testing"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/metadb/metadbtest"
)

func BenchmarkAThousandRulesFireAtOnce(b *testing.B) {
	f := fixtureOn(b, metadbtest.New(b))
	arrived := make(chan struct{}, 1000)
	id := f.create("hook", "webhook", serve(b, func(http.ResponseWriter, *http.Request) { arrived <- struct{}{} }), "")
	for b.Loop() {
		f.write(func(tx *gorm.DB) (err error) {
			for rule := int64(1); rule <= 1000 && err == nil; rule++ {
				err = f.Enqueue(tx, []int64{id}, message(rule, "+a"))
			}
			return err
		})
		for range 1000 {
			f.advance(0)
			<-arrived
		}
	}
}
