// The Go side of the benchmark. It takes a workload's name and all of its parameters as name=value, and prints what
// the Java class Worker prints: one line of JSON for each iteration.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var workloads = map[string]func(*meter) int64{
	"spawn": spawn, "tree": tree, "pingpong": pingpong, "ring": ring, "pipeline": pipeline, "workers": workers,
	"select": selecting, "timeouts": timeouts, "mutex": mutex, "sleepers": sleepers, "echo": echo,
	"parked": parked, "nap": nap, "hogs": hogs, "trickle": trickle, "idle": idle,
	"logs": logs, "store": store, "graph": graph,
}

var parameters = map[string]int{}

func parameter(name string) int {
	value, ok := parameters[name]
	if !ok {
		log.Fatalf("missing parameter %s", name)
	}
	return value
}

func millis(name string) time.Duration {
	return time.Duration(parameter(name)) * time.Millisecond
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// work is 20 rounds of xorshift.
func work(seed int64) int64 {
	x := uint64(seed)
	for range 20 {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return int64(x)
}

// A meter times one iteration. Wall and CPU are nanoseconds for each operation.
type meter struct {
	Measured bool    `json:"measured"`
	Figure   float64 `json:"figure"`
	Wall     float64 `json:"wall"`
	CPU      float64 `json:"cpu"`
	Checksum int64   `json:"checksum"`

	wallStart time.Time
	cpuStart  int64
}

func cpuNanos() int64 {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}

func (m *meter) start() {
	m.cpuStart = cpuNanos()
	m.wallStart = time.Now()
}

// stop makes wall time the figure, until the workload sets another.
func (m *meter) stop(operations int) {
	m.Wall = float64(time.Since(m.wallStart)) / float64(operations)
	m.CPU = float64(cpuNanos()-m.cpuStart) / float64(operations)
	m.Figure = m.Wall
}

func repeat(workload func(*meter) int64, measured bool, duration time.Duration, atLeast int) {
	out := json.NewEncoder(os.Stdout)
	for start, done := time.Now(), 0; done < atLeast || time.Since(start) < duration; done++ {
		m := meter{Measured: measured}
		m.Checksum = workload(&m)
		must(0, out.Encode(m))
	}
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: bench WORKLOAD name=value...")
	}
	for _, argument := range os.Args[2:] {
		name, value, _ := strings.Cut(argument, "=")
		parameters[name] = must(strconv.Atoi(value))
	}
	name := os.Args[1]
	if name == "http" || name == "mixed" {
		serve()
		return
	}
	workload, ok := workloads[name]
	if !ok {
		log.Fatalf("unknown workload %s", name)
	}
	repeat(workload, false, millis("warmup"), 0)
	repeat(workload, true, millis("measure"), parameter("iterations"))
}
