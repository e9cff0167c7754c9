package main

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

func sleepers(m *meter) int64 {
	goroutines, sleeps := parameter("goroutines"), parameter("sleeps")
	shortest, spread := parameter("shortest"), parameter("spread")
	m.start()
	total := each(goroutines, func(index int) (slept int64) {
		for i := range sleeps {
			length := int64(shortest) + int64(uint32(index*sleeps+i)*2654435761>>8)%int64(spread+1)
			time.Sleep(time.Duration(length) * time.Millisecond)
			slept += length
		}
		return slept
	})
	m.stop(goroutines * sleeps)
	m.Figure = m.CPU
	return total
}

// lateness sleeps repeatedly. It returns a quantile of how late it woke, and how many sleeps were not cut short.
func lateness(m *meter, quantile float64) (nanos float64, full int64) {
	length := time.Duration(parameter("micros")) * time.Microsecond
	late := make([]time.Duration, parameter("sleeps"))
	m.start()
	for i := range late {
		start := time.Now()
		time.Sleep(length)
		late[i] = time.Since(start) - length
		if late[i] >= 0 {
			full++
		}
	}
	m.stop(len(late))
	slices.Sort(late)
	return float64(late[int(math.Ceil(quantile*float64(len(late))))-1]), full
}

func nap(m *meter) int64 {
	nanos, full := lateness(m, 0.5)
	m.Figure = nanos / 1e3
	return full
}

var sink atomic.Int64

func hogs(m *meter) int64 {
	var stop atomic.Bool
	var group sync.WaitGroup
	for range parameter("hogs") * parameter("procs") {
		group.Go(func() {
			value := int64(1)
			for !stop.Load() {
				value = work(value)
			}
			sink.Store(value)
		})
	}
	nanos, full := lateness(m, 0.99)
	m.Figure = nanos / 1e6
	stop.Store(true)
	group.Wait()
	return full
}

func tick(tasks int, spacing time.Duration) int64 {
	var total atomic.Int64
	var group sync.WaitGroup
	group.Add(tasks)
	due := time.Now()
	for i := range tasks {
		due = due.Add(spacing)
		time.Sleep(time.Until(due))
		go func() {
			total.Add(int64(i) + 1)
			group.Done()
		}()
	}
	group.Wait()
	return total.Load()
}

func trickle(m *meter) int64 {
	m.start()
	total := tick(parameter("tasks"), time.Duration(parameter("micros"))*time.Microsecond)
	m.stop(parameter("tasks"))
	m.Figure = 100 * m.CPU / m.Wall
	return total
}

func idle(m *meter) int64 {
	total := tick(parameter("tasks"), 0)
	time.Sleep(50 * time.Millisecond)
	m.start()
	time.Sleep(millis("millis"))
	m.stop(parameter("millis"))
	m.Figure = 100 * m.CPU / m.Wall
	return total
}
