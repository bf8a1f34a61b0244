package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

//go:embed workloads.json
var workloadsJSON []byte

// A workload is an entry of workloads.json, laid over that file's defaults.
type workload struct {
	Kind   string `json:"kind"` // What is timed: a key of kinds.
	Call   string `json:"call"` // What each message does: cw20, bank or argon2.
	Wasm   string `json:"wasm"`
	N      int    `json:"n"` // Schedules, or transactions or queries in a round.
	Warmup int    `json:"warmup"`
	Rounds int    `json:"rounds"`

	Codes     int `json:"codes"`      // Copies of Wasm, each with its own checksum.
	Contracts int `json:"contracts"`  // Instances, dealt over the codes.
	Messages  int `json:"messages"`   // In each schedule.
	FailEvery int `json:"fail_every"` // One schedule in this many ends with a failing message.

	Accounts      int  `json:"accounts"`       // Senders that take turns, if there are more than N.
	NewRecipients bool `json:"new_recipients"` // Every transaction pays an unknown address.
	Cold          bool `json:"cold"`           // The application is reopened before each round.
	Direct        bool `json:"direct"`         // Queries share one context, and do not go through ABCI.
}

func findWorkload(name string) (workload, error) {
	var table struct {
		Defaults  workload
		Workloads map[string]json.RawMessage
	}
	check(json.Unmarshal(workloadsJSON, &table))
	overrides, found := table.Workloads[name]
	if !found {
		names := strings.Join(slices.Sorted(maps.Keys(table.Workloads)), ", ")
		return workload{}, fmt.Errorf("no workload is named %q: choose from %s", name, names)
	}
	err := json.Unmarshal(overrides, &table.Defaults)
	return table.Defaults, err
}

// accountCount is the number of funded accounts that the workload needs.
func (w workload) accountCount() int {
	if w.Kind == "due" || w.Kind == "idle" {
		return 1
	}
	return max(w.N, w.Accounts)
}
