package guard

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"

	"skeg/internal/fault"
)

// Domain is one entry of a list of allowed domains.
type Domain struct {
	// Host is in lower case, without brackets. An empty Port stands for any.
	Host, Port string
	Subdomains bool
}

// Domains are the hosts that may be reached. A nil list allows all, and an empty one none.
type Domains []Domain

// ParseDomains takes hosts as people type them: example.com, *.example.com, localhost:3000 or https://example.com/.
func ParseDomains(entries []string) (Domains, error) {
	domains := Domains{}
	for _, entry := range entries {
		text := strings.ToLower(strings.TrimSpace(entry))
		if _, rest, hasScheme := strings.Cut(text, "://"); hasScheme {
			text = rest
		}
		text, subdomains := strings.CutPrefix(strings.TrimSuffix(text, "/"), "*.")
		if ip := net.ParseIP(text); ip != nil && ip.To4() == nil {
			text = "[" + text + "]"
		}
		parsed, err := url.Parse("//" + text)
		odd := strings.ContainsFunc(text, func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]", r) })
		if err != nil || odd || parsed.Hostname() == "" || strings.HasPrefix(text, ".") {
			return nil, fault.New(fault.BadArgument, "%q cannot be an allowed domain", entry).
				WithNext("give hosts without paths, such as example.com, *.example.com or localhost:3000, and write other alphabets as xn--")
		}
		domains = append(domains, Domain{strings.TrimSuffix(parsed.Hostname(), "."), parsed.Port(), subdomains})
	}
	return domains, nil
}

func (d Domain) String() string {
	text := strings.TrimSuffix(net.JoinHostPort(d.Host, d.Port), ":")
	if d.Subdomains {
		return "*." + text
	}
	return text
}

func (d Domain) coversHost(other Domain) bool {
	if d.Subdomains {
		return other.Host == d.Host || strings.HasSuffix(other.Host, "."+d.Host)
	}
	return other.Host == d.Host && !other.Subdomains
}

// Allows takes an origin as a browser writes it.
func (ds Domains) Allows(origin string) bool {
	if ds == nil {
		return true
	}
	parsed, err := url.Parse(origin)
	if err != nil {
		return false
	}
	asked := Domain{Host: strings.TrimSuffix(parsed.Hostname(), ".")}
	port := cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	return slices.ContainsFunc(ds, func(d Domain) bool { return d.coversHost(asked) && cmp.Or(d.Port, port) == port })
}

// AllowsCookie reports whether a cookie of this domain is sent to any allowed host.
func (ds Domains) AllowsCookie(domain string) bool {
	host, subdomains := strings.CutPrefix(domain, ".")
	cookie := Domain{Host: host, Subdomains: subdomains}
	return ds == nil || slices.ContainsFunc(ds, func(d Domain) bool { return d.coversHost(Domain{Host: host}) || cookie.coversHost(d) })
}

// Within is what both lists allow.
func (ds Domains) Within(others Domains) Domains {
	if ds == nil {
		return others
	} else if others == nil {
		return ds
	}
	both := Domains{}
	for _, a := range ds {
		for _, b := range others {
			narrower, wider := a, b
			if a.coversHost(b) {
				narrower, wider = b, a
			}
			narrower.Port = cmp.Or(a.Port, b.Port)
			if wider.coversHost(narrower) && cmp.Or(b.Port, a.Port) == narrower.Port && !slices.Contains(both, narrower) {
				both = append(both, narrower)
			}
		}
	}
	return both
}

func (ds Domains) String() string {
	names := make([]string, len(ds))
	for i, d := range ds {
		names[i] = d.String()
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
