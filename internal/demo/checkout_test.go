package demo_test

import (
	"testing"

	"skeg/internal/demo"
	"skeg/internal/testkit"
)

func TestTheCheckoutChargesOnlyTheTotalThatItShowed(t *testing.T) {
	s := testkit.New(t)
	site, err := demo.Serve(0)
	testkit.Must(t, err)
	defer site.Close()
	add := func(product string) {
		s.Eval(`fetch('/api/basket', {method: 'POST', body: new URLSearchParams({product: '` + product + `', change: 'add'})}).then(() => 0)`)
	}
	s.OK("open", site.URL)
	s.OK("dismiss")
	add("notebook")
	s.OK("open", site.URL+"/checkout")
	s.OK("form", "#name", "Ann", "#email", "ann@example.com", "#address", "1 Quay", "#postcode", "5003", "#country", "Norway", "#shipping", "Priority",
		"#payment >> [name=number]", demo.Card, "#payment >> [name=expiry]", "12/30", "#payment >> [name=code]", "123")
	s.OK("check", "#terms")
	add("blanket") // as another tab would
	s.OK("click", "#place-order")
	s.OK("wait", "--text", "The total is now €94")
	testkit.Contains(t, s.OK("get", "text", "aside"), "Wool blanket", "€94")
	if orders := site.Orders(); len(orders) > 0 {
		t.Fatalf("it showed €15, and took %+v", orders)
	}
	s.OK("click", "#place-order")
	s.OK("wait", "--url", "**/orders/1041")
	if total := site.Orders()[0].Total; total != 94 {
		t.Errorf("it took €%d", total)
	}
}
