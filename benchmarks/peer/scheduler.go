package main

import (
	storetypes "cosmossdk.io/store/types"
	wasmtypes "github.com/CosmWasm/wasmd/x/wasm/types"
	abci "github.com/cometbft/cometbft/abci/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
)

// A scheduler does the work of Neutron's x/cron, less its logs, metrics and reading of params.
type scheduler struct {
	key    storetypes.StoreKey
	wasm   wasmtypes.MsgServer
	sender string
	limit  int

	succeeded, failed int
}

func (s *scheduler) runStage(ctx sdk.Context, stage uint64) []abci.Event {
	ctx = ctx.WithEventManager(sdk.NewEventManager())
	for _, entry := range s.due(ctx, stage) {
		entry.lastHeight = uint64(ctx.BlockHeight())
		s.save(ctx, entry)
		if s.execute(ctx, entry.calls) {
			s.succeeded++
		} else {
			s.failed++
		}
	}
	return ctx.EventManager().ABCIEvents()
}

// due walks the schedules in name order until it has found as many as the limit allows.
func (s *scheduler) due(ctx sdk.Context, stage uint64) (found []schedule) {
	height := uint64(ctx.BlockHeight())
	records := ctx.KVStore(s.key).Iterator(nil, nil)
	defer records.Close()
	for ; records.Valid() && len(found) < s.limit; records.Next() {
		entry := decodeSchedule(records.Value())
		if entry.stage == stage && height >= entry.lastHeight+entry.period {
			found = append(found, entry)
		}
	}
	return found
}

func (s *scheduler) save(ctx sdk.Context, entry schedule) {
	ctx.KVStore(s.key).Set([]byte(entry.name), entry.encode())
}

// execute makes all of the calls or none, and says which.
func (s *scheduler) execute(ctx sdk.Context, calls []call) bool {
	branch, keep := ctx.CacheContext()
	for _, c := range calls {
		msg := wasmtypes.MsgExecuteContract{Sender: s.sender, Contract: c.contract, Msg: []byte(c.msg)}
		if _, err := s.wasm.ExecuteContract(branch, &msg); err != nil {
			return false
		}
	}
	keep()
	return true
}
