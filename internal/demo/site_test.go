package demo_test

import (
	"encoding/json"
	"flag"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"skeg/internal/demo"
	"skeg/internal/testkit"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line may still change it
	goleak.VerifyTestMain(withBinary{m})
}

type withBinary struct{ *testing.M }

func (m withBinary) Run() int { return testkit.Main(m.M) }

// visitor is a client with a cookie jar of its own.
type visitor struct {
	t      *testing.T
	base   string
	client *http.Client
}

func serve(t *testing.T) (*demo.Site, visitor) {
	site := demo.NewSite()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return site, visitor{t, server.URL, server.Client()}.another()
}

func (v visitor) another() visitor {
	jar, _ := cookiejar.New(nil) // it cannot fail without options
	v.client = &http.Client{Jar: jar, Transport: v.client.Transport}
	return v
}

func (v visitor) get(path string, status int, texts ...string) string {
	v.t.Helper()
	response, err := v.client.Get(v.base + path)
	return v.expect(response, err, status, texts)
}

func (v visitor) post(path string, form url.Values, status int, texts ...string) string {
	v.t.Helper()
	response, err := v.client.PostForm(v.base+path, form)
	return v.expect(response, err, status, texts)
}

func (v visitor) expect(response *http.Response, err error, status int, texts []string) string {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	lacks := slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(string(body), text) })
	if err != nil || response.StatusCode != status || lacks {
		v.t.Fatalf("%s: want %d with %q, got %d (%v):\n%s", response.Request.URL, status, texts, response.StatusCode, err, body)
	}
	return string(body)
}

func (v visitor) basket(change, product string, status int, texts ...string) {
	v.t.Helper()
	v.post("/api/basket", url.Values{"product": {product}, "change": {change}}, status, texts...)
}

// checkoutForm is a complete form with a fresh token for the card; changes are pairs of field and value.
func (v visitor) checkoutForm(card string, changes ...string) url.Values {
	v.t.Helper()
	var issued struct{ Token string }
	body := v.post("/pay/token", url.Values{"number": {card}, "expiry": {"12/30"}, "code": {"123"}}, 200)
	if err := json.Unmarshal([]byte(body), &issued); err != nil {
		v.t.Fatal(err)
	}
	form := url.Values{
		"name": {"Ann"}, "email": {"ann@example.com"}, "address": {"1 Quay"}, "postcode": {"5003"},
		"country": {"Norway"}, "shipping": {"priority"}, "terms": {"on"}, "token": {issued.Token},
		"total": {"45"}, // a kettle, by priority
	}
	for pair := range slices.Chunk(changes, 2) {
		form.Set(pair[0], pair[1])
	}
	return form
}

func TestSearchFindsArticlesAndIsRecorded(t *testing.T) {
	site, v := serve(t)
	if count := strings.Count(v.get("/articles", 200), "<article"); count < 12 {
		t.Errorf("the list has %d articles", count)
	}
	v.get("/articles?q=INTELLIGENCE+artificial", 200, "1 article found", "/articles/artificial-intelligence")
	v.get("/articles?q=zeppelin", 200, "No articles found")
	results := v.get("/articles?q=art", 200, "Tides") // by way of "Earth"
	if !strings.Contains(regexp.MustCompile(`<h2>.*`).FindString(results), "Artificial") {
		t.Error("a match in the title does not come first")
	}
	v.get("/articles/artificial-intelligence", 200, "Dartmouth")
	v.get("/articles/zeppelin", 404, "Page not found")

	if got, want := site.Searches(), []string{"INTELLIGENCE artificial", "zeppelin", "art"}; !slices.Equal(got, want) {
		t.Errorf("searches = %q", got)
	}
	if got := site.ArticlesOpened(); !slices.Equal(got, []string{"Artificial intelligence"}) {
		t.Errorf("articles opened = %q", got)
	}
}

func TestAnOrderHoldsTheBasketAndIsPrivate(t *testing.T) {
	site, v := serve(t)
	v.basket("add", "kettle", 200, "Kettle added")
	v.basket("more", "kettle", 200)
	v.basket("more", "kettle", 200)
	v.basket("fewer", "kettle", 200, `"total":78`)
	v.basket("add", "mug", 200, `"total":90`)
	v.basket("remove", "mug", 200, `"total":78`)
	v.post("/api/orders", v.checkoutForm(demo.Card, "total", "84"), 201, "/orders/1041")

	want := []demo.Order{{
		Details: demo.Details{
			Name: "Ann", Email: "ann@example.com", Address: "1 Quay", Postcode: "5003", Country: "Norway",
			Shipping: "priority", Terms: true,
		},
		Number: 1041, Items: []demo.Item{{ID: "kettle", Name: "Kettle", Price: 39, Quantity: 2}}, ShippingPrice: 6, Total: 84,
	}}
	if got := site.Orders(); !reflect.DeepEqual(got, want) {
		t.Errorf("orders = %+v", got)
	}
	v.get("/orders/1041", 200, "Order 1041 confirmed", "€84")
	v.get("/orders", 200, "2 × Kettle")
	v.post("/api/orders", v.checkoutForm(demo.Card), 409, "basket is empty")
	v.another().get("/orders/1041", 404)
}

func TestOrdersBelongToTheLogin(t *testing.T) {
	_, v := serve(t)
	login := url.Values{"username": {demo.Username}, "password": {demo.Password}}
	v.post("/login", login, 200)
	v.basket("add", "kettle", 200)
	v.post("/api/orders", v.checkoutForm(demo.Card), 201)
	v.post("/logout", nil, 200)
	v.get("/orders", 200, "no orders yet")
	v.get("/orders/1041", 404)
	elsewhere := v.another()
	elsewhere.post("/login", login, 200)
	elsewhere.get("/orders", 200, "Order 1041")
	elsewhere.get("/orders/1041", 200)
}

func TestARefusedOrderSaysWhyAndLosesNothing(t *testing.T) {
	site, v := serve(t)
	v.basket("add", "kettle", 200)
	for _, field := range []string{"name", "email", "address", "postcode", "country", "shipping"} {
		v.post("/api/orders", v.checkoutForm(demo.Card, field, " "), 422, `"fields":{"`+field+`"`)
	}
	v.post("/api/orders", v.checkoutForm(demo.Card, "postcode", "99123"), 422, "We do not ship to this postcode")
	v.post("/api/orders", v.checkoutForm(demo.DeclinedCard), 402, "declined")
	v.post("/api/orders", v.checkoutForm(demo.Card, "token", "made-up"), 402)
	withoutTerms := v.checkoutForm(demo.Card)
	withoutTerms.Del("terms")
	v.post("/api/orders", withoutTerms, 422, "Accept the terms")
	v.post("/pay/token", url.Values{"number": {"1234"}}, 422, `"number"`, `"expiry"`, `"code"`)
	v.post("/api/draft", url.Values{"name": {strings.Repeat("x", 1<<17)}}, 400, "too large")
	if orders := site.Orders(); len(orders) > 0 {
		t.Errorf("orders = %+v", orders)
	}
	v.post("/api/orders", v.checkoutForm(demo.Card), 201)
}

func TestTheDraftIsKept(t *testing.T) {
	site, v := serve(t)
	v.post("/api/draft", url.Values{"name": {"Muhammad"}, "shipping": {"priority"}}, 200)
	if got := site.Draft(); got != (demo.Details{Name: "Muhammad", Shipping: "priority"}) {
		t.Errorf("draft = %+v", got)
	}
	v.get("/checkout", 200, `value="Muhammad"`, "selected>Priority")
}

func TestThePaymentFrameUsesTheOtherLoopbackName(t *testing.T) {
	site := demo.NewSite()
	for page, frame := range map[string]string{"localhost:4000": "127.0.0.1:4000", "127.0.0.1:81": "localhost:81"} {
		recorder := httptest.NewRecorder()
		site.ServeHTTP(recorder, httptest.NewRequest("GET", "http://"+page+"/checkout", nil))
		if !strings.Contains(recorder.Body.String(), `src="http://`+frame+`/pay"`) {
			t.Errorf("the page on %s has no frame from %s", page, frame)
		}
	}
}

func TestLoginAndConsentLast(t *testing.T) {
	_, v := serve(t)
	v.get("/account", 200, "<h1>Log in", demo.Password, "Reject all")
	v.post("/api/consent", url.Values{"choice": {"rejected"}}, 200)
	v.post("/login", url.Values{"username": {demo.Username}, "password": {"wrong"}}, 401, "Wrong username or password")
	v.post("/login", url.Values{"username": {demo.Username}, "password": {demo.Password}}, 200, "You are logged in")
	if strings.Contains(v.get("/account", 200, "You have rejected"), "Reject all") {
		t.Error("the banner came back")
	}
	v.another().get("/account", 200, "<h1>Log in")
	v.post("/logout", nil, 200)
	v.get("/account", 200, "<h1>Log in")
}

func TestARemovedProductIsGoneEverywhere(t *testing.T) {
	site, v := serve(t)
	v.basket("add", "kettle", 200)
	if !site.RemoveProduct("Kettle") || site.RemoveProduct("Kettle") {
		t.Fatal("RemoveProduct must succeed exactly once")
	}
	if strings.Contains(v.get("/shop", 200, "Teapot")+v.get("/basket", 200), "Kettle") {
		t.Error("the kettle is still shown")
	}
	v.basket("add", "kettle", 404, "no longer sold")
}

func TestAVisitorsTextStaysText(t *testing.T) {
	site, v := serve(t)
	site.Reshuffle(1)
	const text = `x" class="y"><b>&`
	v.basket("add", "kettle", 200)
	form := v.checkoutForm(demo.Card, "name", text, "address", text)
	v.post("/api/draft", form, 200)
	shown := v.get("/checkout", 200, html.EscapeString(text))
	v.post("/api/orders", form, 201)
	shown += v.get("/orders/1041", 200, html.EscapeString(text))
	shown += v.get("/articles?q="+url.QueryEscape(text), 200, html.EscapeString(text))
	shown += v.post("/login", url.Values{"username": {text}}, 401, html.EscapeString(text))
	if strings.Contains(shown, "<b>") {
		t.Error("the text became markup")
	}
}

func TestReshuffleChangesTheMarkupAndKeepsTheWords(t *testing.T) {
	site, v := serve(t)
	v.basket("add", "kettle", 200)
	v.basket("add", "mug", 200)
	tag := regexp.MustCompile(`<[^>]*>`)
	words := func(page string) []string { return strings.Fields(tag.ReplaceAllString(page, " ")) }
	values := func(page, attributes string) (found []string) {
		for _, match := range regexp.MustCompile(` (?:`+attributes+`)="([^"]*)"`).FindAllStringSubmatch(page, -1) {
			found = append(found, strings.Fields(match[1])...)
		}
		return found
	}

	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SampledFrom([]string{"/", "/articles", "/shop", "/basket", "/checkout", "/pay", "/login"}).Draw(t, "path")
		site.Reshuffle(0)
		before := v.get(path, 200)
		site.Reshuffle(rapid.IntRange(1, 1000).Draw(t, "seed"))
		after, css := v.get(path, 200), v.get("/static/site.css", 200)

		if !slices.Equal(slices.Sorted(slices.Values(words(before))), slices.Sorted(slices.Values(words(after)))) {
			t.Error("the words changed")
		}
		if (path == "/shop" || path == "/articles") && slices.Equal(words(before), words(after)) {
			t.Error("the rows kept their order")
		}
		if opened := strings.Count(after, "<div"); opened <= strings.Count(before, "<div") || opened != strings.Count(after, "</div>") {
			t.Error("wrappers are missing or left open")
		}
		oldNames := values(before, "id|class")
		if slices.ContainsFunc(values(after, "id|class"), func(name string) bool { return slices.Contains(oldNames, name) }) {
			t.Error("an id or a class survived")
		}
		ids := values(after, "id")
		for _, id := range values(after, "for|aria-describedby|aria-labelledby") {
			if !slices.Contains(ids, id) {
				t.Errorf("nothing has the id %s", id)
			}
		}
		if first := values(after, "class")[0]; !strings.Contains(css, "."+first) {
			t.Errorf("the style sheet does not know the class %s", first)
		}
	})
}
