//go:build !unix

package follow

import "io/fs"

// canFollow is false where an open file cannot be rotated.
const canFollow = false

func identityOf(fs.FileInfo) identity { return identity{} }

func isDeleted(fs.FileInfo) bool { return false }
