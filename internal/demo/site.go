// Package demo is Slipway, the practice site that `skeg demo` serves and that docs and tests drive, and the tour of it.
//
// The site is built as ordinary sites are, knows nothing of skeg and loads nothing from elsewhere. Serve it on
// 127.0.0.1: its payment frame comes from the other loopback name on the same port, which makes it cross-site.
package demo

import (
	"embed"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// What the site prints for visitors to practise with.
const (
	Username = "guest"
	Password = "slipway-practice"
	// Card is accepted, with any expiry date in the form MM/YY and any three-digit security code.
	Card = "4242 4242 4242 4242"
	// DeclinedCard passes the payment frame, and is declined when the order is placed.
	DeclinedCard = "4000 0000 0000 0002"
)

const maxBody = 64 << 10

//go:embed articles.txt templates static
var files embed.FS

// Site is the practice site. Its state lives in memory, and its methods are safe for concurrent use.
type Site struct {
	handler  http.Handler
	articles []article
	pages    pages

	mu       sync.Mutex
	look     look
	products []product
	sessions map[string]*session
	cards    map[string]string // card numbers by the token that stands for them
	orders   []Order
	// accountOrders are those placed while logged in. The site has one account.
	accountOrders []Order
	searches      []string
	opened        []string
	draft         Details
}

// NewSite returns a site that nobody has visited.
func NewSite() *Site {
	s := &Site{
		articles: loadArticles(),
		pages:    loadPages(),
		products: catalogue(),
		sessions: map[string]*session{},
		cards:    map[string]string{},
	}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*visit) response{
		"GET /{$}":             s.home,
		"GET /articles":        s.listArticles,
		"GET /articles/{slug}": s.showArticle,
		"GET /shop":            s.showShop,
		"GET /basket":          s.showBasket,
		"POST /api/basket":     s.changeBasket,
		"GET /checkout":        s.showCheckout,
		"POST /api/draft":      s.saveDraft,
		"POST /api/orders":     s.placeOrder,
		"GET /orders":          s.listOrders,
		"GET /orders/{number}": s.showOrder,
		"GET /returns":         s.showReturns,
		"GET /pay":             s.showCardForm,
		"POST /pay/token":      s.issueCardToken,
		"GET /login":           s.showLogin,
		"POST /login":          s.logIn,
		"POST /logout":         s.logOut,
		"GET /account":         s.showAccount,
		"POST /api/consent":    s.recordConsent,
		"GET /static/site.css": s.styleSheet,
		"/":                    notFound,
	} {
		mux.Handle(pattern, s.serve(handle))
	}
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	s.handler = http.MaxBytesHandler(http.NewCrossOriginProtection().Handler(mux), maxBody)
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// Orders returns the orders that all visitors have placed, oldest first.
func (s *Site) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

// Searches returns what visitors have searched the articles for, oldest first.
func (s *Site) Searches() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.searches)
}

// ArticlesOpened returns the title of each article served, oldest first.
func (s *Site) ArticlesOpened() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.opened)
}

// Draft returns what the checkout form last saved. The form saves shortly after each edit, so poll for a value.
func (s *Site) Draft() Details {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.draft
}

// RemoveProduct takes the product with this name, such as "Kettle", out of the shop and out of every basket.
// It reports whether there was one.
func (s *Site) RemoveProduct(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.products)
	s.products = slices.DeleteFunc(s.products, func(p product) bool { return strings.EqualFold(p.Name, name) })
	return len(s.products) < before
}

// Reshuffle stands for a redesign. Pages served from now on have other ids, classes, wrapper elements and row order,
// all decided by the seed, and the same visible words. Seed 0 is the original.
func (s *Site) Reshuffle(seed int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.look = look{Seed: seed}
}
