package demo

import (
	"crypto/rand"
	"net/http"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	firstOrderNumber = 1041
	// Postcodes that start like this pass the form's own checks, and only the server refuses them.
	unservedPostcodes = "99"
)

// Details are the fields of the checkout form. Country is its name; Shipping is standard, priority or express.
type Details struct {
	Name, Email, Address, Postcode, Country, Shipping string
	Terms                                             bool
}

// Order is an order that was placed. Amounts are whole euros, and Total includes ShippingPrice.
type Order struct {
	Details
	Number               int
	Items                []Item
	ShippingPrice, Total int
}

type shippingOption struct {
	ID, Name, Time string
	Price          int
}

func shippingOptions() []shippingOption {
	return []shippingOption{
		{"standard", "Standard", "5 days", 0},
		{"priority", "Priority", "2 days", 6},
		{"express", "Express", "next day", 14},
	}
}

func findShipping(id string) (shippingOption, bool) {
	options := shippingOptions()
	i := slices.IndexFunc(options, func(o shippingOption) bool { return o.ID == id })
	return options[max(i, 0)], i >= 0
}

func countries() []string {
	return []string{
		"Austria", "Belgium", "Denmark", "Estonia", "Finland", "France", "Germany", "Italy", "Norway", "Spain",
		"Switzerland", "United States",
	}
}

func readDetails(form url.Values) Details {
	field := func(name string) string { return strings.TrimSpace(form.Get(name)) }
	return Details{
		Name: field("name"), Email: field("email"), Address: field("address"), Postcode: field("postcode"),
		Country: field("country"), Shipping: field("shipping"), Terms: form.Has("terms"),
	}
}

func isDigits(text string, least, most int) bool {
	return len(text) >= least && len(text) <= most && strings.Trim(text, "0123456789") == ""
}

// problems maps each field that is wrong to the reason.
type problems map[string]string

func (p problems) require(ok bool, field, reason string) {
	if !ok {
		p[field] = reason
	}
}

func (d Details) problems() problems {
	_, emailErr := mail.ParseAddress(d.Email)
	_, ships := findShipping(d.Shipping)
	p := problems{}
	p.require(d.Name != "", "name", "Enter your name")
	p.require(emailErr == nil, "email", "Enter an email address")
	p.require(d.Address != "", "address", "Enter your address")
	p.require(isDigits(d.Postcode, 4, 5), "postcode", "Enter four or five digits")
	p.require(slices.Contains(countries(), d.Country), "country", "Choose a country")
	p.require(ships, "shipping", "Choose a way of shipping")
	p.require(d.Terms, "terms", "Accept the terms to go on")
	return p
}

func (s *Site) showCheckout(v *visit) response {
	chosen, _ := findShipping(v.session.draft.Shipping)
	return showPage("checkout", "Checkout", struct {
		Draft         Details
		Countries     []string
		Options       []shippingOption
		Chosen        shippingOption
		Total         int
		PaymentOrigin string
	}{v.session.draft, countries(), shippingOptions(), chosen, s.basketOf(v.session).Total + chosen.Price, otherOrigin(v.Request)})
}

func (s *Site) saveDraft(v *visit) response {
	s.draft = readDetails(v.PostForm)
	v.session.draft = s.draft
	return sendJSON(http.StatusOK, struct{}{})
}

func (s *Site) placeOrder(v *visit) response {
	details, contents := readDetails(v.PostForm), s.basketOf(v.session)
	token := v.PostForm.Get("token")
	card := s.cards[token]
	delete(s.cards, token)

	shipping, _ := findShipping(details.Shipping)
	total := contents.Total + shipping.Price

	switch wrong := details.problems(); {
	case len(wrong) > 0:
		return sendJSON(http.StatusUnprocessableEntity, refusal{"Check the marked fields", wrong})
	case strings.HasPrefix(details.Postcode, unservedPostcodes):
		return sendJSON(http.StatusUnprocessableEntity,
			refusal{"We do not ship to this postcode", problems{"postcode": "Try another postcode"}})
	case contents.Count == 0:
		return sendJSON(http.StatusConflict, refusal{Message: "Your basket is empty"})
	case v.PostForm.Get("total") != strconv.Itoa(total): // the basket can change in another tab
		return sendJSON(http.StatusConflict, map[string]any{
			"message": "The total is now €" + strconv.Itoa(total) + ", so nothing was charged. Check the summary", "outdated": true,
		})
	case card != withoutSpaces(Card):
		return sendJSON(http.StatusPaymentRequired, refusal{Message: "Your card was declined"})
	}

	order := Order{
		Details: details, Number: firstOrderNumber + len(s.orders), Items: contents.Items,
		ShippingPrice: shipping.Price, Total: total,
	}
	s.orders = append(s.orders, order)
	if v.session.LoggedIn {
		s.accountOrders = append(s.accountOrders, order)
	} else {
		v.session.orders = append(v.session.orders, order)
	}
	v.session.draft = Details{}
	clear(v.session.basket)
	return sendJSON(http.StatusCreated, map[string]string{"location": "/orders/" + strconv.Itoa(order.Number)})
}

// ordersOf lists what a visitor may see, newest first.
func (s *Site) ordersOf(visitor *session) []Order {
	orders := slices.Clone(visitor.orders)
	if visitor.LoggedIn {
		orders = append(orders, s.accountOrders...)
	}
	slices.SortFunc(orders, func(a, b Order) int { return b.Number - a.Number })
	return orders
}

func (s *Site) listOrders(v *visit) response {
	return showPage("orders", "Your orders", s.ordersOf(v.session))
}

func (s *Site) showOrder(v *visit) response {
	for _, order := range s.ordersOf(v.session) {
		if number := strconv.Itoa(order.Number); number == v.PathValue("number") {
			return showPage("order", "Order "+number+" confirmed", order)
		}
	}
	return notFound(v)
}

func (s *Site) showCardForm(*visit) response { return showPage("pay", "Card details", Card) }

// issueCardToken plays the payment provider: the shop's page gets a token for one order, and never sees the number.
func (s *Site) issueCardToken(v *visit) response {
	number := withoutSpaces(v.PostForm.Get("number"))
	_, expiryErr := time.Parse("01/06", withoutSpaces(v.PostForm.Get("expiry")))
	wrong := problems{}
	wrong.require(number == withoutSpaces(Card) || number == withoutSpaces(DeclinedCard), "number", "Use the practice card")
	wrong.require(expiryErr == nil, "expiry", "Enter MM/YY")
	wrong.require(isDigits(v.PostForm.Get("code"), 3, 3), "code", "Enter three digits")
	if len(wrong) > 0 {
		return sendJSON(http.StatusUnprocessableEntity, refusal{"Check your card details", wrong})
	}
	token := rand.Text()
	s.cards[token] = number
	return sendJSON(http.StatusOK, map[string]string{"token": token})
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }
