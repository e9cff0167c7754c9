package main

import (
	"log"
	"sync"
	"time"
)

// relay passes each value on, plus one, and then the closure.
func relay(in <-chan int64, out chan<- int64) {
	for value := range in {
		out <- value + 1
	}
	close(out)
}

// chain starts relays in a row, and returns the channel that the last one feeds.
func chain(first chan int64, relays, buffer int) chan int64 {
	last := first
	for range relays {
		next := make(chan int64, buffer)
		go relay(last, next)
		last = next
	}
	return last
}

func produce(out chan<- int64, first, count int) {
	for i := range count {
		out <- int64(first + i)
	}
}

func pingpong(m *meter) int64 {
	return circle(m, 2, parameter("trips"))
}

func ring(m *meter) int64 {
	return circle(m, parameter("goroutines"), parameter("laps"))
}

func circle(m *meter, goroutines, laps int) (token int64) {
	m.start()
	first := make(chan int64)
	last := chain(first, goroutines-1, 0)
	for range laps {
		first <- token + 1
		token = <-last
	}
	close(first)
	<-last
	m.stop(goroutines * laps)
	return token
}

func pipeline(m *meter) (total int64) {
	items, buffer := parameter("items"), parameter("buffer")
	m.start()
	first := make(chan int64, buffer)
	last := chain(first, parameter("stages"), buffer)
	go func() {
		produce(first, 1, items)
		close(first)
	}()
	for value := range last {
		total = total*31 + value
	}
	m.stop(items)
	return total
}

func workers(m *meter) int64 {
	producers, perProducer := parameter("producers"), parameter("jobs")
	m.start()
	jobs := make(chan int64, parameter("buffer"))
	go func() {
		each(producers, func(index int) int64 {
			produce(jobs, 1+index*perProducer, perProducer)
			return 0
		})
		close(jobs)
	}()
	total := each(parameter("workers"), func(int) (subtotal int64) {
		for job := range jobs {
			subtotal += work(job)
		}
		return subtotal
	})
	m.stop(producers * perProducer)
	return total
}

func selecting(m *meter) (total int64) {
	perChannel := parameter("items")
	m.start()
	c := make([]chan int64, parameter("channels"))
	for i := range c {
		c[i] = make(chan int64, parameter("buffer"))
		go produce(c[i], 1+i*perChannel, perChannel)
	}
	for range len(c) * perChannel {
		total += receiveAny(c)
	}
	m.stop(len(c) * perChannel)
	return total
}

// receiveAny spells its cases out: reflect.Select takes any number, and is several times slower.
func receiveAny(c []chan int64) (value int64) {
	switch len(c) {
	case 2:
		select {
		case value = <-c[0]:
		case value = <-c[1]:
		}
	case 3:
		select {
		case value = <-c[0]:
		case value = <-c[1]:
		case value = <-c[2]:
		}
	case 4:
		select {
		case value = <-c[0]:
		case value = <-c[1]:
		case value = <-c[2]:
		case value = <-c[3]:
		}
	case 6:
		select {
		case value = <-c[0]:
		case value = <-c[1]:
		case value = <-c[2]:
		case value = <-c[3]:
		case value = <-c[4]:
		case value = <-c[5]:
		}
	default:
		log.Fatalf("no select over %d channels", len(c))
	}
	return value
}

func timeouts(m *meter) int64 {
	pairs, requests, timeout := parameter("pairs"), parameter("requests"), millis("timeout")
	m.start()
	total := each(pairs, func(index int) (subtotal int64) {
		ask := make(chan int64)
		reply := chain(ask, 1, 0)
		for i := range requests {
			ask <- int64(index + i)
			select {
			case value := <-reply:
				subtotal += value
			case <-time.After(timeout):
				log.Fatal("the time-out fired")
			}
		}
		close(ask)
		<-reply
		return subtotal
	})
	m.stop(pairs * requests)
	return total
}

func mutex(m *meter) int64 {
	goroutines, locks := parameter("goroutines"), parameter("locks")
	var shared struct {
		sync.Mutex
		total int64
	}
	m.start()
	each(goroutines, func(index int) int64 {
		value := int64(index + 1)
		for range locks {
			value = work(value)
			shared.Lock()
			shared.total += value
			shared.Unlock()
		}
		return 0
	})
	m.stop(goroutines * locks)
	return shared.total
}
