package main

import (
	"runtime"
	"sync"
	"time"
)

func sum(values []int64) (total int64) {
	for _, value := range values {
		total += value
	}
	return total
}

// each runs count goroutines, waits for them, and adds up their results.
func each(count int, body func(index int) int64) int64 {
	results := make([]int64, count)
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { results[i] = body(i) })
	}
	group.Wait()
	return sum(results)
}

func spawn(m *meter) int64 {
	count := parameter("goroutines")
	results := make([]int64, count)
	m.start()
	var group sync.WaitGroup
	group.Add(count)
	for i := range count {
		go func() {
			results[i] = int64(i) + 1
			group.Done()
		}()
	}
	group.Wait()
	m.stop(count)
	return sum(results)
}

func tree(m *meter) int64 {
	leaves := parameter("leaves")
	m.start()
	root := make(chan int64)
	go node(root, 0, leaves, parameter("fanout"))
	total := <-root
	m.stop(leaves)
	return total
}

func node(parent chan<- int64, first, leaves, fanout int) {
	if leaves == 1 {
		parent <- int64(first)
		return
	}
	results := make(chan int64)
	share := (leaves + fanout - 1) / fanout
	children := 0
	for offset := 0; offset < leaves; offset += share {
		go node(results, first+offset, min(share, leaves-offset), fanout)
		children++
	}
	var total int64
	for range children {
		total += <-results
	}
	parent <- total
}

func liveBytes() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// Taken once, so that what the runtime keeps from earlier iterations counts too.
var baseline = sync.OnceValue(liveBytes)

func parked(m *meter) int64 {
	count := parameter("goroutines")
	before := baseline() + float64(8*count) // the results are not the goroutines' memory
	results := make([]int64, count)
	gate := make(chan int64)
	var started, finished sync.WaitGroup
	started.Add(count)
	finished.Add(count)
	m.start()
	for i := range count {
		go func() {
			started.Done()
			if _, open := <-gate; !open {
				results[i] = int64(i) + 1
			}
			finished.Done()
		}()
	}
	started.Wait()
	m.stop(count)
	time.Sleep(20 * time.Millisecond)
	m.Figure = (liveBytes() - before) / float64(count)
	close(gate)
	finished.Wait()
	return sum(results)
}
