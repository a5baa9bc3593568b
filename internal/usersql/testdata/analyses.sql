-- Each gives the same through Logbay as on plain tables with a column for each field.

SELECT count() FROM web;

SELECT level, count(*) AS lines FROM web GROUP BY level ORDER BY lines DESC, level;

SELECT toStartOfHour(timestamp) AS hour, countIf(status >= 500) / count() AS error_rate FROM web GROUP BY hour ORDER BY hour;

SELECT path, quantilesExact(0.5, 0.95, 0.99)(duration_ms) AS ms FROM web WHERE path IS NOT NULL GROUP BY path ORDER BY path;

SELECT domain, uniqExact(user.id) users, count(DISTINCT host) hosts FROM web GROUP BY domain ORDER BY domain;

SELECT intDiv(status, 100) * 100 AS class, round(avg(duration_ms), 2), max(bytes) FROM web GROUP BY class ORDER BY class NULLS LAST;

SELECT timestamp, host, message FROM web WHERE level = 'error' AND message LIKE '%timeout%' ORDER BY timestamp DESC LIMIT 20;

SELECT message FROM web WHERE message ILIKE '%REFUSED%' AND domain NOT IN ('search', 'cart') ORDER BY timestamp LIMIT 5 OFFSET 3;

SELECT extract(message, 'after (\d+) ms') AS waited, count() FROM web WHERE match(message, 'after \\d+') GROUP BY waited ORDER BY 2 DESC, 1 LIMIT 10;

SELECT replaceRegexpAll(message, '\\d+', 'N') AS shape, count() c FROM web GROUP BY shape HAVING c > 10 ORDER BY c DESC, shape;

SELECT CASE WHEN duration_ms < 100 THEN 'fast' WHEN duration_ms < 600 THEN 'slow' ELSE 'awful' END AS speed, count() FROM web GROUP BY speed ORDER BY speed;

SELECT CASE level WHEN 'error' THEN 2 WHEN 'warn' THEN 1 ELSE 0 END AS weight, sum(bytes) FROM web GROUP BY 1 ORDER BY 1;

SELECT multiIf(status >= 500, 'server', status >= 400, 'client', 'ok') AS blame, cached, count() FROM web GROUP BY ALL ORDER BY ALL;

SELECT domain, path, count() AS c FROM web GROUP BY domain, path ORDER BY domain, c DESC, path LIMIT 2 BY domain;

SELECT domain, level, count() FROM web GROUP BY domain, level WITH ROLLUP ORDER BY 1, 2;

SELECT domain, host, count() AS c FROM web GROUP BY GROUPING SETS ((domain), (host), ()) ORDER BY domain, host;

SELECT level, domain, count() FROM web GROUP BY CUBE(level, domain) ORDER BY level, domain;

SELECT DISTINCT host FROM web WHERE status BETWEEN 500 AND 599 ORDER BY host;

SELECT DISTINCT ON (domain) domain, message FROM web ORDER BY domain, timestamp DESC;

SELECT host, argMax(message, timestamp) AS latest, min(timestamp), max(timestamp) FROM web GROUP BY host ORDER BY host;

WITH errors AS (SELECT * FROM web WHERE level = 'error') SELECT user.id, count() AS c FROM errors GROUP BY user.id ORDER BY c DESC, user.id LIMIT 5;

WITH 500 AS limit_ms, (SELECT count() FROM web) AS total SELECT domain, round(100 * countIf(duration_ms > limit_ms) / total, 3) AS percent FROM web GROUP BY domain ORDER BY domain;

WITH hourly AS (SELECT toStartOfHour(timestamp) AS hour, count() AS c FROM web GROUP BY hour), usual AS (SELECT avg(c) AS mean, stddevPop(c) AS spread FROM hourly)
SELECT hour, c, round((c - mean) / spread, 4) AS z FROM hourly CROSS JOIN usual ORDER BY hour;

SELECT path, count() FROM web WHERE duration_ms > (SELECT quantileExact(0.9)(duration_ms) FROM web) GROUP BY path ORDER BY path;

SELECT count() FROM web WHERE trace_id IN (SELECT trace_id FROM jobs WHERE level = 'error');

SELECT uniqExact(user.id) FROM web WHERE user.id NOT IN (SELECT user.id FROM web WHERE status = 503 AND domain = 'cart' AND user.id IS NOT NULL);

SELECT j.queue, count(), round(avg(w.duration_ms), 3) FROM web AS w JOIN jobs AS j ON w.trace_id = j.trace_id GROUP BY j.queue ORDER BY j.queue;

SELECT web.domain, countIf(jobs.queue IS NULL) AS without_job FROM web LEFT JOIN jobs USING (trace_id) GROUP BY web.domain ORDER BY 1;

SELECT count(), countIf(w.message = ''), countIf(j.message = '') FROM web w FULL OUTER JOIN jobs j ON w.trace_id = j.trace_id;

SELECT count() FROM web w LEFT ANTI JOIN jobs j ON w.trace_id = j.trace_id WHERE w.level = 'error';

SELECT j.trace_id, w.message FROM jobs j ASOF JOIN web w ON j.host = w.host AND j.timestamp >= w.timestamp ORDER BY j.timestamp LIMIT 10;

SELECT a.domain, b.domain, count() FROM web a JOIN web b ON a.user.id = b.user.id WHERE a.status = 503 AND b.status = 404 GROUP BY 1, 2 ORDER BY 1, 2;

SELECT * FROM (SELECT 'web' AS source, count() AS c FROM web UNION ALL SELECT 'jobs', count() FROM jobs) ORDER BY source;

SELECT host FROM (SELECT host FROM web UNION DISTINCT SELECT host FROM jobs) ORDER BY host;

SELECT count() FROM (SELECT trace_id FROM web EXCEPT SELECT trace_id FROM jobs);

SELECT count() FROM (SELECT trace_id FROM web WHERE level = 'error' INTERSECT SELECT trace_id FROM jobs);

SELECT hour, c, sum(c) OVER (ORDER BY hour ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS running, avg(c) OVER (ORDER BY hour ROWS 2 PRECEDING) AS smooth
FROM (SELECT toStartOfHour(timestamp) AS hour, count() AS c FROM web GROUP BY hour) ORDER BY hour;

SELECT * FROM (SELECT domain, path, duration_ms, row_number() OVER (PARTITION BY domain ORDER BY duration_ms DESC, timestamp) AS place FROM web) WHERE place <= 3 ORDER BY domain, place;

SELECT host, max(gap) FROM (SELECT host, dateDiff('second', lagInFrame(timestamp, 1, timestamp) OVER w, timestamp) AS gap FROM web WINDOW w AS (PARTITION BY host ORDER BY timestamp)) GROUP BY host ORDER BY host;

SELECT path, count() AS c, round(c / sum(c) OVER (), 4) AS share, dense_rank() OVER (ORDER BY c DESC) FROM web GROUP BY path ORDER BY path;

SELECT steps, count() FROM (SELECT user.id, windowFunnel(3600)(toDateTime(timestamp), path = '/login', path = '/cart', path = '/pay') AS steps FROM web GROUP BY user.id) GROUP BY steps ORDER BY steps;

SELECT tag, count() FROM web ARRAY JOIN tags AS tag GROUP BY tag ORDER BY tag;

SELECT arrayJoin(arrayMap(t -> upper(t), tags)) AS tag, countIf(has(tags, 'beta')), max(length(tags)), min(tags[1]) FROM web GROUP BY tag ORDER BY tag;

SELECT domain, arraySort(groupUniqArray(status)), arrayReduce('max', groupArray(bytes)) FROM web GROUP BY domain ORDER BY domain;

SELECT toStartOfInterval(timestamp, INTERVAL 30 MINUTE) AS t, count() FROM web WHERE status = 503 AND domain = 'cart' GROUP BY t ORDER BY t WITH FILL STEP INTERVAL 30 MINUTE;

SELECT toDate(timestamp) AS day, toHour(timestamp, 'Asia/Tokyo') AS local, EXTRACT(HOUR FROM timestamp) AS utc, count() FROM web GROUP BY day, local, utc ORDER BY day, utc;

SELECT count() FROM web WHERE timestamp >= '2026-03-04 23:00:00' AND timestamp < toDateTime('2026-03-04 23:00:00') + INTERVAL '2 hours';

SELECT formatDateTime(timestamp, '%H:%i') AS minute, formatReadableSize(sum(bytes)) FROM web WHERE toDate(timestamp) = DATE '2026-03-05' GROUP BY minute ORDER BY minute LIMIT 5;

SELECT splitByChar('.', client.ip)[3] AS net, countIf(isIPAddressInRange(assumeNotNull(client.ip), '10.0.1.0/24')) FROM (SELECT ifNull(client.ip, '0.0.0.0') AS `client.ip` FROM web) GROUP BY net ORDER BY net;

SELECT extractURLParameter(url, 'page') AS page, domain(url), path(url), count() FROM web WHERE url != '' GROUP BY ALL ORDER BY ALL LIMIT 12;

SELECT JSONExtractString(payload, 'kind') AS kind, sum(JSONExtract(assumeNotNull(payload), 'size', 'UInt32')) FROM jobs GROUP BY kind ORDER BY kind;

SELECT CAST(duration_ms AS Nullable(Int32)) % 7 AS rest, toDecimal64(sum(bytes), 2)::String, coalesce(min(path), 'none') || '!' FROM web WHERE NOT cached OR cached IS NULL GROUP BY rest ORDER BY rest;

SELECT trim(BOTH '/' FROM path) AS page, substring(host FROM 1 FOR 3), status >= 400 ? 'bad' : 'good', count() FROM web GROUP BY ALL ORDER BY ALL;

SELECT round(corr(bytes, duration_ms), 6), sumIf(bytes, cached), avgIfOrNull(duration_ms, status = 999), -min(duration_ms) - -1 FROM web;

SELECT (domain, level) AS pair, pair.2, sumMap(map(host, 1)) FROM web WHERE (domain, level) IN (('cart', 'error'), ('search', 'warn')) GROUP BY pair ORDER BY pair;

SELECT * EXCEPT (payload) FROM jobs ORDER BY timestamp LIMIT 3;

SELECT j.*, w.status FROM jobs j JOIN web w ON j.trace_id = w.trace_id ORDER BY j.timestamp LIMIT 3;

SELECT queue, count() FROM jobs j WHERE EXISTS (SELECT 1 FROM web w WHERE w.trace_id = j.trace_id AND w.status >= 500) GROUP BY queue ORDER BY queue;

SELECT 'it''s', 'a\tb\\c\%\x41\d', "level" AS `a``b` /* a comment */ FROM web ORDER BY timestamp LIMIT 1 -- and another
