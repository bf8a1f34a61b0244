// Runs contracts on the reference CosmWasm VM, for tests/vm/test_differential.py.
//
// It reads one JSON request a line and writes an outcome for each. It keeps no chain state: storage,
// addresses and queries are asked of the test over the same pipes, so both VMs meet the same host.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"math"
	"os"

	wasmvm "github.com/CosmWasm/wasmvm/v3"
	"github.com/CosmWasm/wasmvm/v3/types"
)

const (
	memoryLimitMiB = 32
	cacheSizeMiB   = 200
)

var (
	input  = json.NewDecoder(os.Stdin)
	output = json.NewEncoder(os.Stdout)
	// One gas a byte. The raw result is not exposed, and this at least brings its length to light.
	resultCost = types.UFraction{Numerator: 1, Denominator: 1}
)

type request struct {
	Code, Checksum []byte
	Entry          string
	Env            types.Env
	Info           types.MessageInfo
	Msg            []byte
	Reply          types.Reply
	Migration      *types.MigrateInfo
	Gas            uint64
}

type outcome struct {
	Result any     `json:"result"`
	Gas    uint64  `json:"gas"`
	Error  *string `json:"error"`
}

// Usage: wasmvm CACHE_DIRECTORY CAPABILITY...
func main() {
	vm, err := wasmvm.NewVM(os.Args[1], os.Args[2:], memoryLimitMiB, false, cacheSizeMiB)
	check(err)
	for {
		var next request
		if err = input.Decode(&next); errors.Is(err, io.EOF) {
			return
		}
		check(err)
		result, gas, failure := serve(vm, next)
		reply := outcome{Result: result, Gas: gas}
		if failure != nil {
			text := failure.Error()
			reply.Error = &text
		}
		check(output.Encode(reply))
	}
}

func serve(vm *wasmvm.VM, r request) (any, uint64, error) {
	h := host{}
	switch r.Entry {
	case "store":
		checksum, _, err := vm.StoreCode(r.Code, math.MaxUint64)
		if err != nil {
			return nil, 0, err
		}
		report, err := vm.AnalyzeCode(checksum)
		return report, 0, err
	case "instantiate":
		return vm.Instantiate(r.Checksum, r.Env, r.Info, r.Msg, h, addresses, h, h, r.Gas, resultCost)
	case "execute":
		return vm.Execute(r.Checksum, r.Env, r.Info, r.Msg, h, addresses, h, h, r.Gas, resultCost)
	case "query":
		return vm.Query(r.Checksum, r.Env, r.Msg, h, addresses, h, h, r.Gas, resultCost)
	case "sudo":
		return vm.Sudo(r.Checksum, r.Env, r.Msg, h, addresses, h, h, r.Gas, resultCost)
	case "reply":
		return vm.Reply(r.Checksum, r.Env, r.Reply, h, addresses, h, h, r.Gas, resultCost)
	case "migrate":
		if r.Migration == nil {
			return vm.Migrate(r.Checksum, r.Env, r.Msg, h, addresses, h, h, r.Gas, resultCost)
		}
		return vm.MigrateWithInfo(r.Checksum, r.Env, r.Msg, *r.Migration, h, addresses, h, h, r.Gas, resultCost)
	}
	return nil, 0, errors.New("unknown entry point " + r.Entry)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
