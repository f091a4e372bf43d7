package browser

import (
	"context"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"skeg/internal/cdp"
	"skeg/internal/fault"
)

//go:embed devices.txt
var deviceTable string

// Product is the browser's name and version, such as Chrome/156.0.1.2.
func (b *Browser) Product(ctx context.Context) (string, error) {
	version, err := cdp.Call(ctx, b.Session(), cdpbrowser.GetVersion, cdp.None{})
	return version.Product, err
}

// Device finds a device by its name, in any case, which " landscape" may follow. product is the running browser's.
func Device(asked, product string) (name string, screen Screen, err error) {
	wanted, landscape := strings.CutSuffix(strings.ToLower(strings.Join(strings.Fields(asked), " ")), " landscape")
	family, _, _ := strings.Cut(wanted, " ")
	var relatives []string
	for line := range strings.Lines(deviceTable) {
		row := strings.Split(strings.TrimSpace(line), "|")
		if name = row[0]; strings.HasPrefix(strings.ToLower(name), family+" ") && name[0] != '#' {
			relatives = append(relatives, name)
		}
		mobile := row[3] != "-"
		if !strings.EqualFold(name, wanted) || name[0] == '#' || (landscape && !mobile) {
			continue
		}
		screen = Screen{Viewport: sizeOf(row[1]), Display: sizeOf(row[2]), Mobile: mobile, UserAgent: userAgent(row[5], row[6], product)}
		screen.Scale, _ = strconv.ParseFloat(row[4], 64) // a test reads every row
		if landscape {
			name, screen.Viewport, screen.Display = name+" landscape", sizeOf(row[3]), Size{screen.Display.Height, screen.Display.Width}
		}
		return name, screen, nil
	}
	if relatives == nil {
		relatives = []string{"iPhone 12", "iPhone 16", "iPad Pro 11", "Pixel 9", "Galaxy S24", "Desktop Chrome"}
	}
	return "", screen, fault.New(fault.BadArgument, "Unknown device: %s", asked).
		WithNext("use one such as %s", strings.Join(relatives[max(0, len(relatives)-24):], ", "))
}

func sizeOf(text string) (size Size) {
	_, _ = fmt.Sscanf(text, "%dx%d", &size.Width, &size.Height) // a test reads every row
	return size
}

func userAgent(browser, system, product string) string {
	_, version, _ := strings.Cut(product, "/")
	major, _, _ := strings.Cut(version, ".")
	const blink, webkit = ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/", ") AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 "
	return "Mozilla/5.0 (" + system + map[string]string{
		"chrome":        blink + version + " Safari/537.36",
		"mobile-chrome": blink + version + " Mobile Safari/537.36",
		"edge":          blink + version + " Safari/537.36 Edg/" + version,
		"safari":        webkit + "Safari/605.1.15",
		"mobile-safari": webkit + "Mobile/15E148 Safari/604.1",
		"firefox":       "; rv:" + major + ".0) Gecko/20100101 Firefox/" + major + ".0",
	}[browser]
}
