package views

import (
	"net/url"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/tables"
)

// Upload is what became of the files of one upload.
type Upload struct {
	Table tables.Table
	// Key and Zone must be the same when the files are sent again.
	Key, Zone string
	Files     []UploadedFile
}

// UploadedFile has a Result, or a Failure.
type UploadedFile struct {
	Name string
	ingest.Result
	Failure *fault.Error
}

// spareDays go on top of the retention that a file needs, or its oldest lines would be gone within a day.
const spareDays = 7

// total adds the files' results up.
func (u Upload) total() (sum ingest.Result) {
	for _, file := range u.Files {
		sum.Accepted += file.Accepted
		sum.Expired += file.Expired
		sum.RetentionNeeded = max(sum.RetentionNeeded, file.RetentionNeeded)
		if !file.Oldest.IsZero() && (sum.Oldest.IsZero() || file.Oldest.Before(sum.Oldest)) {
			sum.Oldest = file.Oldest
		}
		if file.Newest.After(sum.Newest) {
			sum.Newest = file.Newest
		}
	}
	return sum
}

// Flawless reports whether there is nothing to tell but that the lines are in.
func (u Upload) Flawless() bool {
	return !slices.ContainsFunc(u.Files, func(f UploadedFile) bool {
		return f.Accepted == 0 || f.Rejected > 0 || len(f.Warnings) > 0 || f.Failure != nil
	})
}

// worthRepeating reports whether a file failed for a reason that may pass.
func (u Upload) worthRepeating() bool {
	return slices.ContainsFunc(u.Files, func(f UploadedFile) bool {
		return f.OverQuota != nil || f.Failure != nil && slices.Contains([]fault.Code{fault.Busy, fault.Limited, fault.Internal}, f.Failure.Code)
	})
}

// needsExtension is false for lines that only their domain's own retention shut out.
func (u Upload) needsExtension() bool {
	return u.Table.RetentionDays != 0 && u.total().RetentionNeeded > u.Table.RetentionDays
}

func (u Upload) offersExtension() bool { return u.needsExtension() && mayManage(u.Table) }

// SearchURL opens the search on the whole seconds that hold the stored lines.
func (u Upload) SearchURL() string {
	total := u.total()
	if total.Oldest.IsZero() {
		return SearchURL(u.Table.Name)
	}
	return SearchURL(u.Table.Name) + "?" + url.Values{
		"from": {total.Oldest.UTC().Format(time.RFC3339)},
		"to":   {total.Newest.UTC().Add(time.Second).Format(time.RFC3339)}, // a range leaves its end out
	}.Encode()
}

func uploadURL(table string) string { return TableURL(table) + "/upload" }
