package record

// SpreadsheetRow makes cells safe to open in a spreadsheet, in place.
func SpreadsheetRow(cells []string) []string {
	for i, cell := range cells {
		cells[i] = SpreadsheetText(cell)
	}
	return cells
}
