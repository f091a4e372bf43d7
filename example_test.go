package skeg_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"skeg"
)

func serve(page string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>", page) }))
}

func Example() {
	site := serve(`<label>Name <input id=who></label> <button onclick="out.textContent = 'Hello, ' + who.value">Greet</button> <p id=out>`)
	defer site.Close()

	ctx := context.Background()
	browser, err := skeg.Launch(ctx, skeg.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer browser.Close()

	tab := browser.Tab("greeter")
	if _, err := tab.Open(ctx, site.URL); err != nil {
		log.Panic(err)
	}
	snapshot, err := tab.Snapshot(ctx)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(snapshot.Text)

	if _, err := tab.Fill(ctx, snapshot.Elements[0].Ref, "Ada"); err != nil {
		log.Panic(err)
	}
	effect, err := tab.Click(ctx, "text=Greet")
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(effect.Added)
	// Output:
	// - textbox "Name" [ref=e1]
	// - button "Greet" [ref=e2]
	// [text: Hello, Ada]
}

func ExampleError() {
	site := serve(`<button>Buy</button> <dialog id=d>We use cookies <button onclick="d.close()">Reject all</button></dialog> <script>d.showModal()</script>`)
	defer site.Close()

	ctx := context.Background()
	browser, err := skeg.Launch(ctx, skeg.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer browser.Close()

	tab := browser.Tab("")
	if _, err := tab.Open(ctx, site.URL); err != nil {
		log.Panic(err)
	}
	_, err = tab.Click(ctx, "text=Buy")
	if errors.Is(err, skeg.ErrCovered) {
		fmt.Println("something is in the way")
		if _, err := tab.Run(ctx, "dismiss"); err != nil {
			log.Panic(err)
		}
		_, err = tab.Click(ctx, "text=Buy")
	}
	fmt.Println(err)
	// Output:
	// something is in the way
	// <nil>
}

// This reads the tab that "skeg --tabname mail open …" has opened, with the user's logins.
func ExampleConnect() {
	ctx := context.Background()
	browser, err := skeg.Connect(ctx)
	if err != nil {
		log.Panic(err)
	}
	defer browser.Close()

	page, err := browser.Tab("mail").Run(ctx, "read", "--budget", "2000")
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(page.Text)
}
