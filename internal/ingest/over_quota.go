package ingest

import "sort"

// Refused reports whether the line at that place, counted from 1, is one to send again.
func (o *OverQuota) Refused(place int) bool {
	run := sort.Search(len(o.Runs), func(i int) bool { return o.Runs[i][1] >= place })
	return run < len(o.Runs) && o.Runs[run][0] <= place
}
