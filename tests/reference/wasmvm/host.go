package main

import (
	"errors"

	"github.com/CosmWasm/wasmvm/v3/types"
)

// wasmd's prices for addresses, in VM gas.
const (
	canonicalizeGas = 4 * 140_000
	humanizeGas     = 5 * 140_000
)

// ask calls a method of the test's host and returns its answer or refusal.
func ask[T any](method string, args ...any) (T, error) {
	check(output.Encode(map[string]any{"ask": method, "args": args}))
	var answer struct {
		Value T
		Error string
	}
	check(input.Decode(&answer))
	if answer.Error != "" {
		return answer.Value, errors.New(answer.Error)
	}
	return answer.Value, nil
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

var addresses = types.GoAPI{
	HumanizeAddress: func(raw []byte) (string, uint64, error) {
		text, err := ask[string]("human_address", raw)
		return text, humanizeGas, err
	},
	CanonicalizeAddress: func(text string) ([]byte, uint64, error) {
		raw, err := ask[[]byte]("canonical_address", text)
		return raw, canonicalizeGas, err
	},
	ValidateAddress: func(text string) (uint64, error) {
		_, err := ask[any]("validate_address", text)
		return canonicalizeGas + humanizeGas, err
	},
}

// host is the store, the querier and the gas meter. It charges nothing, which leaves only VM gas.
type host struct{}

func (host) GasConsumed() uint64   { return 0 }
func (host) Get(key []byte) []byte { return must(ask[[]byte]("read", key)) }
func (host) Set(key, value []byte) { must(ask[any]("write", key, value)) }
func (host) Delete(key []byte)     { must(ask[any]("write", key, nil)) }

func (host) Iterator(start, end []byte) types.Iterator {
	return &iterator{must(ask[[][2][]byte]("scan", start, end, false))}
}

func (host) ReverseIterator(start, end []byte) types.Iterator {
	return &iterator{must(ask[[][2][]byte]("scan", start, end, true))}
}

func (host) Query(request types.QueryRequest, _ uint64) ([]byte, error) {
	result := must(ask[types.QuerierResult]("query", request))
	if result.Err != nil {
		return nil, result.Err
	}
	if result.Ok.Err != "" {
		return nil, errors.New(result.Ok.Err)
	}
	return result.Ok.Ok, nil
}

type iterator struct{ pairs [][2][]byte }

func (it *iterator) Valid() bool              { return len(it.pairs) > 0 }
func (it *iterator) Next()                    { it.pairs = it.pairs[1:] }
func (it *iterator) Key() []byte              { return it.pairs[0][0] }
func (it *iterator) Value() []byte            { return it.pairs[0][1] }
func (it *iterator) Domain() ([]byte, []byte) { return nil, nil }
func (it *iterator) Error() error             { return nil }
func (it *iterator) Close() error             { return nil }
