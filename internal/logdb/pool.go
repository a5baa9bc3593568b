package logdb

import (
	"context"
	"errors"

	"github.com/ClickHouse/ch-go"
	"github.com/ClickHouse/ch-go/chpool"
	"github.com/ClickHouse/clickhouse-go/v2"
)

// pool is a *chpool.Pool. No type that this package exports may lead to ch-go's column types: Go would compile
// thousands of their generic methods anew in every package above this one, which triples the time of a build.
type pool interface{ Close() }

// Lines go in and out through ch-go, the layer under clickhouse-go, which spends
// more time on reflection than decoding a line takes.
func newPool(ctx context.Context, options *clickhouse.Options, settings ...ch.Setting) (*chpool.Pool, error) {
	return chpool.New(context.WithoutCancel(ctx), chpool.Options{
		MaxConns: maxConnections,
		ClientOptions: ch.Options{
			Address: options.Addr[0], TLS: options.TLS, DialTimeout: dialTimeout, Settings: settings,
			Database: options.Auth.Database, User: options.Auth.Username, Password: options.Auth.Password,
		},
	})
}

func do(ctx context.Context, from pool, query ch.Query) error {
	client, err := liveClient(ctx, from.(*chpool.Pool))
	if err == nil {
		if err = client.Do(ctx, query); err == nil {
			client.Release()
			return nil
		}
		_ = client.Close() // it may have stopped halfway through a block
	}
	if ch.IsException(err) || errors.Is(ctx.Err(), context.Canceled) {
		return explain(ctx, err)
	}
	return unavailable(err)
}

// liveClient passes over the connections that a restart of the server left dead in the pool.
func liveClient(ctx context.Context, pool *chpool.Pool) (client *chpool.Client, err error) {
	for range maxConnections + 1 {
		if client, err = pool.Acquire(ctx); err != nil {
			return nil, err
		}
		if err = client.Ping(ctx); err == nil {
			return client, nil
		}
		_ = client.Close() // which also takes it out of the pool
	}
	return nil, err
}
