package gateway

import "github.com/logbay/logbay/internal/logdb"

// settingsFor returns what the engine is told with each statement.
func settingsFor(limits Limits) logdb.Settings {
	return logdb.Settings{
		"readonly":              1,
		"max_execution_time":    limits.Time.Seconds(),
		"max_memory_usage":      limits.Memory,
		"max_result_bytes":      MaxResultBytes,
		"precise_float_parsing": 1,
		// The longest search that the parser lets through is far longer as SQL.
		"max_query_size":            64 << 20,
		"max_ast_elements":          5_000_000,
		"max_expanded_ast_elements": 5_000_000,
		// An answer never depends on what was asked before.
		"use_query_condition_cache": 0,
		// Stored blocks, not answers: people search the same recent lines again and again.
		"use_uncompressed_cache":            1,
		"merge_tree_max_rows_to_use_cache":  20_000_000,
		"merge_tree_max_bytes_to_use_cache": 1 << 40,
		// Indexes are then read before the lines, by all threads.
		"use_skip_indexes_on_data_read": 0,
		"send_profile_events":           0,
		// A substring may be part of many words. Past this many, every message is read instead.
		"text_index_like_max_postings_to_read": 5000,
		// Looking for either costs half a millisecond, and the statements that gain from a projection ask for it.
		"use_statistics":           0,
		"optimize_use_projections": 0,
		// Compiling takes longer than most searches do.
		"compile_expressions":           0,
		"compile_aggregate_expressions": 0,
		"compile_sort_description":      0,
	}
}
