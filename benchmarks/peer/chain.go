package main

import (
	"encoding/json"
	"time"

	"cosmossdk.io/log"
	"cosmossdk.io/store"
	storetypes "cosmossdk.io/store/types"
	"github.com/CosmWasm/wasmd/app"
	wasmkeeper "github.com/CosmWasm/wasmd/x/wasm/keeper"
	wasmtypes "github.com/CosmWasm/wasmd/x/wasm/types"
	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/crypto/ed25519"
	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"
	cmttypes "github.com/cometbft/cometbft/types"
	dbm "github.com/cosmos/cosmos-db"
	"github.com/cosmos/cosmos-sdk/baseapp"
	serverconfig "github.com/cosmos/cosmos-sdk/server/config"
	"github.com/cosmos/cosmos-sdk/testutil/sims"
	sdk "github.com/cosmos/cosmos-sdk/types"
	authtypes "github.com/cosmos/cosmos-sdk/x/auth/types"
	banktypes "github.com/cosmos/cosmos-sdk/x/bank/types"
)

const (
	chainID = "bench"
	denom   = "untrn"
)

var genesisTime = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

func init() {
	sdk.GetConfig().SetBech32PrefixForAccount("neutron", "neutronpub")
	sdk.GetConfig().SetAddressVerifier(wasmtypes.VerifyAddressLen())
}

// A chain is wasmd's application, with the scheduler as its only block hook.
type chain struct {
	home string
	app  *app.WasmApp
	vm   wasmtypes.WasmEngine
	cron scheduler
}

func (c *chain) open() {
	keepVM := wasmkeeper.WithWasmEngineDecorator(func(vm wasmtypes.WasmEngine) wasmtypes.WasmEngine {
		c.vm = vm
		return vm
	})
	c.app = app.NewWasmApp(
		log.NewNopLogger(), must(dbm.NewGoLevelDB("application", c.home, nil)), nil, false,
		sims.NewAppOptionsWithFlagHome(c.home), []wasmkeeper.Option{keepVM},
		baseapp.SetChainID(chainID),
		baseapp.SetMinGasPrices("0.025"+denom),
		baseapp.SetInterBlockCache(store.NewCommitKVStoreCacheManager()),
		baseapp.SetIAVLCacheSize(int(serverconfig.DefaultConfig().IAVLCacheSize)),
		baseapp.SetIAVLDisableFastNode(false),
		// Nothing is pruned, and this way no background task polls for it.
		baseapp.SetIAVLSyncPruning(true),
	)
	c.cron.key = storetypes.NewKVStoreKey("cron")
	c.cron.wasm = wasmkeeper.NewMsgServerImpl(&c.app.WasmKeeper)
	c.cron.sender = authtypes.NewModuleAddress("cron").String()
	c.app.MountStores(c.cron.key)
	c.app.SetPreBlocker(nil)
	c.app.SetBeginBlocker(func(ctx sdk.Context) (sdk.BeginBlock, error) {
		return sdk.BeginBlock{Events: c.cron.runStage(ctx, beginBlocker)}, nil
	})
	c.app.SetEndBlocker(func(ctx sdk.Context) (sdk.EndBlock, error) {
		return sdk.EndBlock{Events: c.cron.runStage(ctx, endBlocker)}, nil
	})
	check(c.app.LoadLatestVersion())
	check(c.app.WasmKeeper.InitializePinnedCodes(c.context()))
}

func (c *chain) close() {
	check(c.app.Close())
	c.vm.Cleanup()
}

// start commits a genesis with one validator, in which each account holds the same amount.
func (c *chain) start(accounts []*account, amount int64) {
	var records []authtypes.GenesisAccount
	var balances []banktypes.Balance
	for _, a := range accounts {
		records = append(records, &authtypes.BaseAccount{Address: a.address, AccountNumber: a.number})
		balances = append(balances, banktypes.Balance{Address: a.address, Coins: coins(amount)})
	}
	validator := cmttypes.NewValidator(ed25519.GenPrivKeyFromSecret(nil).PubKey(), 1)
	validators := cmttypes.NewValidatorSet([]*cmttypes.Validator{validator})
	genesis := must(sims.GenesisStateWithValSet(
		c.app.AppCodec(), c.app.DefaultGenesis(), validators, records, balances...,
	))
	params := cmttypes.DefaultConsensusParams().ToProto() // A block's gas has no limit.
	must(c.app.InitChain(&abci.RequestInitChain{
		ChainId:         chainID,
		Time:            genesisTime,
		ConsensusParams: &params,
		AppStateBytes:   must(json.Marshal(genesis)),
	}))
	c.block(nil)
}

// block finalizes and commits the next block. The SDK ends each commit with a synced write.
func (c *chain) block(txs [][]byte) *abci.ResponseFinalizeBlock {
	height := c.app.LastBlockHeight() + 1
	request := abci.RequestFinalizeBlock{Height: height, Time: timeAt(height), Txs: txs}
	response := must(c.app.FinalizeBlock(&request))
	must(c.app.Commit())
	return response
}

// setUp commits the changes that it is given as the next block's, in sorted order as a block does.
func (c *chain) setUp(change func(sdk.Context)) {
	ctx, write := c.context().CacheContext()
	change(ctx)
	write()
	c.block(nil)
}

func (c *chain) context() sdk.Context {
	height := c.app.LastBlockHeight() + 1
	header := cmtproto.Header{ChainID: chainID, Height: height, Time: timeAt(height)}
	return c.app.NewUncachedContext(false, header)
}

func timeAt(height int64) time.Time {
	return genesisTime.Add(time.Duration(height) * time.Second)
}

func coins(amount int64) sdk.Coins {
	return sdk.NewCoins(sdk.NewInt64Coin(denom, amount))
}
