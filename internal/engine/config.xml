<!-- Logbay rewrites this file each time it starts the engine. -->
<clickhouse>
  <listen_host>127.0.0.1</listen_host>
  <tcp_port>{{.Port}}</tcp_port>
  <users_config>users.xml</users_config>

  <!-- The cap counts the engine alone, not the other programs in its control group. -->
  <max_server_memory_usage>{{.Memory}}</max_server_memory_usage>
  <memory_worker_use_cgroup>0</memory_worker_use_cgroup>

  <!-- ClickHouse's own cache sizes assume a large machine with nothing else on it. -->
  <merges_mutations_memory_usage_soft_limit>{{.Share 40}}</merges_mutations_memory_usage_soft_limit>
  <mark_cache_size>{{.Share 5}}</mark_cache_size>
  <index_mark_cache_size>{{.Share 2}}</index_mark_cache_size>
  <primary_index_cache_size>{{.Share 2}}</primary_index_cache_size>
  <uncompressed_cache_size>{{.Share 10}}</uncompressed_cache_size>
  <index_uncompressed_cache_size>{{.Share 4}}</index_uncompressed_cache_size>
  <text_index_tokens_cache_size>{{.Share 2}}</text_index_tokens_cache_size>
  <text_index_header_cache_size>{{.Share 2}}</text_index_header_cache_size>
  <text_index_postings_cache_size>{{.Share 4}}</text_index_postings_cache_size>

  <!-- Retention drops whole partitions, however large, and what is dropped leaves the disk at once. -->
  <database_atomic_delay_before_drop_table_sec>0</database_atomic_delay_before_drop_table_sec>
  <max_table_size_to_drop>0</max_table_size_to_drop>
  <max_partition_size_to_drop>0</max_partition_size_to_drop>

  <!-- Merges can wait; a search or a sender cannot. -->
  <background_pool_size>{{.MergeThreads}}</background_pool_size>
  <background_merges_mutations_concurrency_ratio>4</background_merges_mutations_concurrency_ratio>
  <!-- A thread that a merge starts inherits its low priority, so none is kept to serve a search later. -->
  <max_thread_pool_free_size>0</max_thread_pool_free_size>
  <background_schedule_pool_size>16</background_schedule_pool_size>
  <merge_tree>
    <max_suspicious_broken_parts>1000</max_suspicious_broken_parts>
    <!-- A merge does not sync text indexes, so its sources must outlast the kernel's write-back. -->
    <old_parts_lifetime>60</old_parts_lifetime>
    <!-- After that they go within seconds; by default a quiet table keeps them five minutes more. -->
    <cleanup_delay_period>5</cleanup_delay_period>
    <cleanup_delay_period_random_add>1</cleanup_delay_period_random_add>
    <max_cleanup_delay_period>10</max_cleanup_delay_period>
  </merge_tree>
</clickhouse>
