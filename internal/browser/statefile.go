package browser

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"skeg/internal/address"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/page"
)

// MaxStateFile is the largest state file, in bytes.
const MaxStateFile = 64 << 20

// savedCookie is a cookie as Playwright, Puppeteer or a cookie editor saves it.
type savedCookie struct {
	Cookie
	Name           *string         `json:"name"`
	Value          *string         `json:"value"`
	Expires        *float64        `json:"expires"`
	ExpirationDate *float64        `json:"expirationDate"`
	Expiry         *float64        `json:"expiry"`
	Key            json.RawMessage `json:"partitionKey"`
}

type savedState struct {
	Cookies []savedCookie `json:"cookies"`
	Origins []struct {
		Origin string `json:"origin"`
		Items  []struct {
			Name  *string `json:"name"`
			Value *string `json:"value"`
		} `json:"localStorage"`
		Session   []json.RawMessage `json:"sessionStorage"`
		IndexedDB []json.RawMessage `json:"indexedDB"`
	} `json:"origins"`
}

// ReadState reads a storage state, or a bare list of cookies, and checks all of it.
func ReadState(path string) (*State, error) {
	data, err := config.ReadText(path, MaxStateFile)
	if err != nil {
		return nil, err
	}
	state, err := parseState(data)
	if err != nil {
		return nil, fault.New(fault.FileError, "nothing was loaded from %s: %w", path, err).WithNext("correct the file, or make a new one with skeg state save")
	}
	return state, nil
}

func parseState(data []byte) (*State, error) {
	var saved savedState
	var into any = &saved
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		into = &saved.Cookies
	}
	if err := json.Unmarshal(data, into); err != nil {
		return nil, config.ExplainJSON(data, err)
	}
	if saved.Cookies == nil && saved.Origins == nil {
		return nil, errors.New(`it has neither "cookies" nor "origins"`)
	}
	state := &State{}
	for i, c := range saved.Cookies {
		cookie, err := c.checked()
		if err != nil {
			return nil, fmt.Errorf("cookie %d %w", i+1, err)
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	for _, o := range saved.Origins {
		origin := OriginState{Origin: address.Origin(strings.TrimSpace(o.Origin))}
		if origin.Origin == "" {
			return nil, fmt.Errorf("%q is not an http or https origin", o.Origin)
		}
		for i, item := range o.Items {
			if item.Name == nil || item.Value == nil {
				return nil, fmt.Errorf(`item %d of %s needs a "name" and a "value"`, i+1, o.Origin)
			}
			origin.Items = append(origin.Items, page.Item{Name: *item.Name, Value: *item.Value})
		}
		if len(o.Session)+len(o.IndexedDB) > 0 {
			state.notes = append(state.notes, "the session storage and IndexedDB of "+origin.Origin+" were left out")
		}
		if len(origin.Items) > 0 {
			state.Origins = append(state.Origins, origin)
		}
	}
	return state, nil
}

// checked never puts the value into its error, which completes "cookie 3 …".
func (s savedCookie) checked() (Cookie, error) {
	c := s.Cookie
	if s.Name == nil || s.Value == nil {
		return c, errors.New(`needs a "name" and a "value"`)
	}
	c.Name, c.Value, c.Expires = *s.Name, *s.Value, *cmp.Or(s.Expires, s.ExpirationDate, s.Expiry, new(-1.0))
	var key partitionKey
	if json.Unmarshal(s.Key, &c.Partition) != nil && json.Unmarshal(s.Key, &key) == nil {
		c.Partition, c.CrossSite = key.Site, &key.CrossSite
	}
	sameSite, known := map[string]string{
		"": "", "unspecified": "", "strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None",
	}[strings.ToLower(c.SameSite)]
	if !known {
		return c, fmt.Errorf(`(%s) has the "sameSite" %q, which is not Strict, Lax or None`, c.Name, c.SameSite)
	}
	// Other browsers write None for a cookie that says nothing, and Chrome would drop it.
	if c.SameSite = sameSite; sameSite == "None" && !c.Secure {
		c.SameSite = ""
	}
	if c.URL == "" {
		c.Path = cmp.Or(c.Path, "/")
	}
	if err := c.Check(); err != nil {
		return c, fmt.Errorf("(%s) %w", c.Name, err)
	}
	return c, nil
}

// Check finds the faults for which Chrome would refuse the cookie, or drop it in silence.
func (c Cookie) Check() error {
	const maxSize, year9999 = 4096, 253402300799
	switch {
	case c.Domain == "" && address.Origin(c.URL) == "":
		return errors.New("needs a domain or an http or https address")
	case strings.ContainsAny(c.Domain, "/ ?#@") || (strings.Contains(c.Domain, ":") && !strings.HasPrefix(c.Domain, "[")):
		return fmt.Errorf("has the domain %q, which must be a host alone, such as shop.example", c.Domain)
	case strings.ContainsFunc(c.Name+c.Value, func(r rune) bool { return r == ';' || (r < 0x80 && unicode.IsControl(r)) }):
		return errors.New("has a semicolon or a control character")
	case len(c.Name)+len(c.Value) > maxSize:
		return fmt.Errorf("is longer than %d bytes", maxSize)
	case c.SameSite == "None" && !c.Secure:
		return errors.New("must be secure to have SameSite None")
	case c.Expires > year9999:
		return errors.New("must have its expiry in seconds since 1970, not milliseconds")
	}
	return nil
}
