package chrome

import (
	"net/url"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/config"
)

func quietFlags() []string {
	return []string{
		// With a pipe, pages would otherwise see navigator.webdriver. --test-type hides the bar about that flag.
		"--disable-blink-features=AutomationControlled", "--test-type", "--disable-infobars",
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--hide-crash-restore-bubble", "--noerrdialogs", "--disable-hang-monitor", "--disable-prompt-on-repost",
		"--disable-popup-blocking", "--disable-default-apps", "--disable-component-extensions-with-background-pages",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-client-side-phishing-detection", "--disable-domain-reliability", "--disable-field-trial-config",
		"--metrics-recording-only", "--no-service-autorun",
		// Cookies that agent-browser-session saved can be read only under these two.
		"--password-store=basic", "--use-mock-keychain",
		// These keep session cookies over a restart, and leave the opening of tabs to the caller.
		"--restore-last-session", "--no-startup-window",
		"--enable-aggressive-domstorage-flushing",
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-ipc-flooding-protection", "--disable-smooth-scrolling", "--window-size=1280,720",
		// Screenshots of a background tab hang without this.
		"--enable-features=CDPScreenshotNewSurface",
		// Closing the last window must not unload the profile.
		"--disable-features=DestroyProfileOnBrowserClose",
		// It holds a page's timers back after each key or click, until the next frame.
		"--disable-features=DeferRendererTasksAfterInput",
		"--disable-features=Translate,MediaRouter,DialMediaRouteProvider,GlobalMediaControls,OptimizationHints,LensOverlay",
		"--disable-features=PasswordLeakDetection,AutofillServerCommunication,PrivacySandboxSettings4,HttpsUpgrades",
		// Each of these starts a renderer for the browser's own interface.
		"--disable-features=PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI",
	}
}

// systemFlags keep a browser that an administrator's shell has started from starting a copy of itself and exiting.
func systemFlags(goos string) []string {
	if goos != "windows" {
		return nil
	}
	return []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"}
}

// commandLine returns the browser's flags, except those of the transport.
func commandLine(settings config.Launch, profile string) []string {
	flags := slices.Concat(quietFlags(), systemFlags(runtime.GOOS), []string{"--user-data-dir=" + profile})
	when := func(wanted bool, flag string) {
		if wanted {
			flags = append(flags, flag)
		}
	}
	when(!*settings.Headed, "--headless")
	when(!*settings.Headed, "--mute-audio")
	when(os.Geteuid() == 0, "--no-sandbox") // Chrome refuses to sandbox root
	when(smallSharedMemory(), "--disable-dev-shm-usage")
	when(settings.DebugPort != 0, "--remote-debugging-port="+strconv.Itoa(settings.DebugPort))
	when(len(settings.Extensions) > 0, "--enable-unsafe-extension-debugging")
	when(settings.Proxy != "", "--proxy-server="+withoutCredentials(settings.Proxy))
	when(settings.ProxyBypass != "", "--proxy-bypass-list="+strings.ReplaceAll(settings.ProxyBypass, ",", ";"))
	when(settings.UserAgent != "", "--user-agent="+settings.UserAgent)
	when(settings.IgnoreHTTPSErrors, "--ignore-certificate-errors")
	when(settings.AllowFileAccess, "--allow-file-access-from-files")
	return joinLists(append(flags, settings.Args...))
}

// joinLists merges the flags that hold lists, of which Chrome would read only the last.
func joinLists(flags []string) []string {
	var joined []string
	first := map[string]int{}
	for _, flag := range flags {
		name, list, _ := strings.Cut(flag, "=")
		if at, seen := first[name]; seen {
			joined[at] += "," + list
			continue
		}
		if strings.HasSuffix(name, "-features") {
			first[name] = len(joined)
		}
		joined = append(joined, flag)
	}
	return joined
}

// withoutCredentials keeps a proxy's password off the command line, where Chrome rejects it and anyone can read it.
func withoutCredentials(proxy string) string {
	if parsed, err := url.Parse(proxy); err == nil && parsed.Host != "" {
		return parsed.Scheme + "://" + parsed.Host
	}
	return proxy[strings.LastIndex(proxy, "@")+1:]
}
