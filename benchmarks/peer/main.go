// Peer times a workload on the Go stack that Neutron runs: Cosmos SDK, wasmd, wasmvm, and IAVL on
// goleveldb. It checks the final balances, and prints the timings as one JSON object.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"
)

type report struct {
	Workload    string    `json:"workload"`
	Parameters  workload  `json:"parameters"`
	MedianMs    float64   `json:"median_ms"`
	MedianCPUMs float64   `json:"median_cpu_ms"` // Of all threads, the collector's included.
	SamplesMs   []float64 `json:"samples_ms"`
	ReopenMs    []float64 `json:"reopen_ms,omitempty"` // Not part of the samples.
	Balances    int       `json:"balances_checked"`
}

// A round prepares its input, passes the work to be measured to timed, and checks the outcome.
type round func(index int, timed func(work func()))

// Each kind sets up its state, and returns its round.
var kinds = map[string]func(*bench) round{
	"due":     dueSchedules,
	"idle":    idleSchedules,
	"deliver": deliverTxs,
	"check":   checkTxs,
	"query":   smartQueries,
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "peer:", err)
		os.Exit(1)
	}
}

func run() error {
	name := flag.String("workload", "", "a name from workloads.json")
	n := flag.Int("n", 0, "schedules, transactions or queries (default: the workload's)")
	rounds := flag.Int("rounds", 0, "timed rounds (default: the workload's)")
	dir := flag.String("dir", os.TempDir(), "where to put the database, which is removed afterwards")
	contracts := flag.String("contracts", "build", "what the workloads' wasm paths are relative to")
	flag.Parse()
	if *n < 0 || *rounds < 0 {
		return errors.New("-n and -rounds must be positive")
	}
	w, err := findWorkload(*name)
	if err != nil {
		return err
	}
	w.N, w.Rounds = cmp.Or(*n, w.N), cmp.Or(*rounds, w.Rounds)
	wasm, err := os.ReadFile(*contracts + "/" + w.Wasm)
	if err != nil {
		return fmt.Errorf("%w: run `make contracts testdata`, or set -contracts", err)
	}
	home, err := os.MkdirTemp(*dir, "peer-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)

	b := newBench(w, home, wasm)
	defer b.chain.close()
	result := measure(b)
	result.Workload = *name
	return json.NewEncoder(os.Stdout).Encode(result)
}

func measure(b *bench) report {
	result := report{Parameters: b.workload}
	play := kinds[b.Kind](b)
	runtime.GC() // The set-up's garbage is not the workload's cost.
	for index := range b.Warmup {
		play(index, func(work func()) { work() })
	}
	operations := 1.0
	if b.Kind == "query" {
		operations = float64(b.N)
	}
	var cpuSamples []float64
	for index := range b.Rounds {
		if b.Cold {
			b.chain.close()
			wall, _ := stopwatch(b.chain.open)
			result.ReopenMs = append(result.ReopenMs, wall)
			runtime.GC()
		}
		play(b.Warmup+index, func(work func()) {
			wall, cpu := stopwatch(work)
			result.SamplesMs = append(result.SamplesMs, wall/operations)
			cpuSamples = append(cpuSamples, cpu/operations)
		})
	}
	result.MedianMs, result.MedianCPUMs = median(result.SamplesMs), median(cpuSamples)
	result.Balances = b.checkBalances()
	return result
}

func stopwatch(work func()) (wallMs, cpuMs float64) {
	cpuBefore, start := cpuTime(), time.Now()
	work()
	return time.Since(start).Seconds() * 1000, (cpuTime() - cpuBefore).Seconds() * 1000
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Once the arguments are accepted, any error means that the measurement is worthless.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect(holds bool, format string, args ...any) {
	if !holds {
		panic(fmt.Sprintf(format, args...))
	}
}
