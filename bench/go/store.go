package main

import (
	"sync"
	"time"
)

type verb int

const (
	get verb = iota
	put
	watch // gets a key, and has no reply while the key is absent
)

type storeRequest struct {
	verb       verb
	key, value int64
	reply      chan<- int64
}

func store(m *meter) int64 {
	clients := parameter("clients")
	m.start()
	shards := make([]chan storeRequest, parameter("shards"))
	sizes := make([]int64, len(shards))
	var owners sync.WaitGroup
	for i := range shards {
		shards[i] = make(chan storeRequest, parameter("buffer"))
		owners.Go(func() { sizes[i] = serveShard(shards[i]) })
	}
	total := each(clients, func(client int) int64 { return askStore(shards, client) })
	for _, shard := range shards {
		close(shard)
	}
	owners.Wait()
	m.stop(clients * parameter("requests"))
	return total + sum(sizes)
}

// serveShard replies with the key's value before the request, and returns how many keys there were in the end.
func serveShard(requests <-chan storeRequest) int64 {
	values := map[int64]int64{}
	for request := range requests {
		value, present := values[request.key]
		if request.verb == put {
			values[request.key] = request.value
		}
		if present || request.verb != watch {
			request.reply <- value
		}
	}
	return int64(len(values))
}

func askStore(shards []chan storeRequest, client int) (total int64) {
	requests, keys, watchEvery, timeout := parameter("requests"), parameter("keys"), parameter("watch"), millis("timeout")
	reply := make(chan int64, 1)
	state := int64(client + 1)
	for i := 1; i <= requests; i++ {
		state = work(state)
		random := int64(uint64(state) >> 1)
		key := int64(client*keys) + random%int64(keys)
		shard := shards[key%int64(len(shards))]
		if (i+client)%watchEvery == 0 {
			shard <- storeRequest{watch, -1 - key, 0, reply}
			select {
			case <-reply:
			case <-time.After(timeout):
				total++
			}
			continue
		}
		request := storeRequest{get, key, int64(i), reply}
		if (random>>32)%4 == 0 {
			request.verb = put
		}
		shard <- request
		total = total*31 + <-reply
	}
	return total
}
