package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
)

func echo(m *meter) int64 {
	trips, size := parameter("trips"), parameter("bytes")
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	clients := make([]net.Conn, parameter("connections"))
	var servers sync.WaitGroup
	for i := range clients {
		clients[i] = must(net.Dial("tcp", listener.Addr().String()))
		server := must(listener.Accept())
		servers.Go(func() { answer(server, size) })
	}
	m.start()
	total := each(len(clients), func(index int) (subtotal int64) {
		request, reply := make([]byte, size), make([]byte, size)
		for i := range trips {
			request[size-1] = byte(index + i)
			must(clients[index].Write(request))
			must(io.ReadFull(clients[index], reply))
			subtotal += int64(reply[size-1])
		}
		return subtotal
	})
	m.stop(len(clients) * trips)
	for _, client := range clients {
		client.Close()
	}
	servers.Wait()
	return total
}

func answer(connection net.Conn, size int) {
	defer connection.Close()
	buffer := make([]byte, size)
	for {
		count, err := connection.Read(buffer)
		if err == io.EOF {
			return
		}
		must(connection.Write(buffer[:must(count, err)]))
	}
}

type item struct {
	ID    int64  `json:"id"`
	Name  string `json:"name"`
	Value int64  `json:"value"`
}

// serve prints its port, and answers until standard input ends.
func serve() {
	http.HandleFunc("GET /item", func(response http.ResponseWriter, request *http.Request) {
		query := request.URL.Query()
		id := must(strconv.ParseInt(query.Get("id"), 10, 64))
		value := id
		for range must(strconv.Atoi(query.Get("work"))) {
			value = work(value)
		}
		response.Header().Set("Content-Type", "application/json")
		// A write fails when wrk hangs up at its end, and the clients report every other failure.
		_ = json.NewEncoder(response).Encode(item{id, "item-" + strconv.FormatInt(id, 10), value})
	})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Printf("{\"port\":%d}\n", listener.Addr().(*net.TCPAddr).Port)
	go func() { log.Fatal(http.Serve(listener, nil)) }()
	must(io.Copy(io.Discard, os.Stdin))
}
