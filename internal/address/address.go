// Package address reads web addresses as a browser does: their host, origin and site.
package address

import (
	"net"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"skeg/internal/fault"
)

// Complete completes an address as people type it: https, or http for a loopback host.
func Complete(typed string) (string, error) {
	address := strings.TrimSpace(typed)
	scheme, rest, _ := strings.Cut(address, ":")
	switch scheme = strings.ToLower(scheme); {
	case scheme == "javascript" || scheme == "vbscript":
		return "", fault.New(fault.BadURL, "Blocked: %s: addresses run a script in the current page", scheme).WithNext("skeg eval runs a script")
	case slices.Contains([]string{"about", "data", "file", "blob", "chrome", "chrome-extension", "view-source"}, scheme) && rest != "":
		return address, nil
	case scheme != "http" && scheme != "https" && strings.HasPrefix(rest, "//") && !strings.ContainsAny(scheme, "/.?"), scheme == "mailto" || scheme == "tel":
		return "", fault.New(fault.BadURL, "a tab cannot open %s: addresses", scheme)
	case scheme != "http" && scheme != "https":
		address = "https://" + strings.TrimPrefix(address, "//")
		if IsLoopback(address) {
			address = "http" + strings.TrimPrefix(address, "https")
		}
	}
	if host := Host(address); host == "" || strings.ContainsFunc(host, unicode.IsSpace) {
		return "", fault.New(fault.BadURL, "%q is not an address", typed)
	}
	return address, nil
}

// authority leaves the path unread, because Chrome allows paths that Go does not.
func authority(address string) (scheme string, host *url.URL) {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	host, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		return "", &url.URL{}
	}
	return host.Scheme, host
}

// Host is the address's host name in lower case, or "".
func Host(address string) string {
	_, host := authority(address)
	return strings.ToLower(host.Hostname())
}

// IsLoopback reports whether the address is on this machine.
func IsLoopback(address string) bool {
	host := Host(address)
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// Origin is the origin of an http or https address as a browser writes it, or "".
func Origin(address string) string {
	scheme, host := authority(address)
	usualPort, isWeb := map[string]string{"http": ":80", "https": ":443"}[scheme]
	if !isWeb || host.Hostname() == "" {
		return ""
	}
	return scheme + "://" + strings.TrimSuffix(strings.ToLower(host.Host), usualPort)
}

// Site is the part of the host that one owner has registered: shop.co.uk for www.shop.co.uk.
// An IP address, or a host that is itself a public suffix, is its own site.
func Site(address string) string {
	host := strings.TrimSuffix(Host(address), ".")
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}
