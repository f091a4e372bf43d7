package testkit

import (
	"errors"
	"strings"
	"sync"
	"testing"
)

// loan is a daemon that one top-level test and its subtests have to themselves, until the last of them ends.
type loan struct {
	home     *home
	borrower string
	users    int
}

// pool has as many daemons as tests have run at once. It saves each test the start of a browser.
var pool struct {
	sync.Mutex
	loans []*loan
}

func borrow(t testing.TB) *home {
	t.Helper()
	browser, binary := Browser(t), Binary(t)
	borrower, _, _ := strings.Cut(t.Name(), "/")
	pool.Lock()
	defer pool.Unlock()
	var found *loan
	for _, l := range pool.loans {
		if l.users > 0 && l.borrower == borrower || l.users == 0 && found == nil {
			found = l
		}
	}
	if found == nil {
		found = &loan{home: newHome(t, browser, binary)}
		pool.loans = append(pool.loans, found)
	}
	found.borrower = borrower
	found.users++
	t.Cleanup(func() {
		pool.Lock()
		defer pool.Unlock()
		found.users--
	})
	return found.home
}

func endPool() (err error) {
	for _, l := range pool.loans {
		err = errors.Join(err, l.home.end())
	}
	return err
}
