package page

import (
	"net/url"
	"strings"
)

// OriginOf is the origin of an http or https address as a browser writes it, or "".
func OriginOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	scheme = strings.ToLower(scheme)
	usualPort, isWeb := map[string]string{"http": ":80", "https": ":443"}[scheme]
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse("//" + rest)
	if !isWeb || err != nil || parsed.Hostname() == "" {
		return ""
	}
	return scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), usualPort)
}
