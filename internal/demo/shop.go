package demo

import (
	"net/http"
	"slices"
)

const maxQuantity = 99

// Prices are whole euros.
type product struct {
	ID, Name, About string
	Price           int
}

func catalogue() []product {
	return []product{
		{"kettle", "Kettle", "Steel, with a whistle", 39},
		{"teapot", "Teapot", "Stoneware, four cups", 28},
		{"mug", "Enamel mug", "Hard to break", 12},
		{"lantern", "Storm lantern", "Stays lit in a gale", 45},
		{"compass", "Compass", "Brass, pocket size", 24},
		{"blanket", "Wool blanket", "For the night watch", 79},
		{"notebook", "Notebook", "Waterproof pages", 9},
		{"bag", "Canvas bag", "Cut from old sails", 32},
	}
}

// Item is one line of a basket or an order. Amounts are whole euros.
type Item struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Price    int    `json:"price"`
	Quantity int    `json:"quantity"`
}

// Total is the price of the whole line.
func (i Item) Total() int { return i.Price * i.Quantity }

type basket struct {
	Items []Item `json:"items"`
	Count int    `json:"count"`
	Total int    `json:"total"`
}

func (s *Site) basketOf(visitor *session) basket {
	b := basket{Items: []Item{}}
	for _, p := range inOrder(s.look, s.products) {
		if quantity := visitor.basket[p.ID]; quantity > 0 {
			item := Item{p.ID, p.Name, p.Price, quantity}
			b.Items = append(b.Items, item)
			b.Count += quantity
			b.Total += item.Total()
		}
	}
	return b
}

func (s *Site) showShop(*visit) response {
	return showPage("shop", "Shop", inOrder(s.look, s.products))
}

func (s *Site) showReturns(*visit) response { return showPage("returns", "Returns", s.products) }

func (s *Site) showBasket(*visit) response { return showPage("basket", "Basket", nil) }

func (s *Site) changeBasket(v *visit) response {
	i := slices.IndexFunc(s.products, func(p product) bool { return p.ID == v.PostForm.Get("product") })
	if i < 0 {
		return sendJSON(http.StatusNotFound, refusal{Message: "This product is no longer sold"})
	}
	p := s.products[i]
	quantity, message := v.session.basket[p.ID], ""
	switch v.PostForm.Get("change") {
	case "add":
		quantity, message = quantity+1, p.Name+" added to your basket"
	case "more":
		quantity++
	case "fewer":
		quantity = max(quantity-1, 1)
	case "remove":
		quantity, message = 0, p.Name+" removed from your basket"
	default:
		return sendJSON(http.StatusBadRequest, refusal{Message: "The change must be add, more, fewer or remove"})
	}
	if quantity > maxQuantity {
		return sendJSON(http.StatusConflict, refusal{Message: "We have no more of these in stock"})
	}
	v.session.basket[p.ID] = quantity
	return sendJSON(http.StatusOK, struct {
		basket
		Message string `json:"message"`
	}{s.basketOf(v.session), message})
}
