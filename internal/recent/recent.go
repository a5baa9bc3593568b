// Package recent names what Logbay needs of a cache that forgets its least recently used entries.
package recent

// Cache is the type for a field that holds one of golang-lru's caches. With the library's own type there,
// Go would compile the whole cache anew in every package that imports the field's, however indirectly.
type Cache[K comparable, V any] interface {
	Get(key K) (value V, ok bool)
	Peek(key K) (value V, ok bool)
	Add(key K, value V) (evicted bool)
	Remove(key K) (present bool)
	GetOldest() (key K, value V, ok bool)
	RemoveOldest() (key K, value V, ok bool)
	Keys() []K
	Len() int
	Purge()
}
