package chrome

import (
	"os"
	"os/exec"
	"runtime"
	"strings"

	"skeg/internal/fault"
)

// LibraryCommands returns the commands that install what Chrome for Testing needs from the system.
// Only Linux needs any.
func LibraryCommands() ([][]string, error) {
	if runtime.GOOS != "linux" {
		return nil, nil
	}
	// satisfy takes alternatives, since newer releases renamed some packages.
	const debian = "libasound2t64 | libasound2, libatk-bridge2.0-0, libatk1.0-0, libatspi2.0-0, libcairo2, libcups2, libdbus-1-3, " +
		"libdrm2, libgbm1, libglib2.0-0, libnspr4, libnss3, libpango-1.0-0, libx11-6, libxcb1, libxcomposite1, libxdamage1, " +
		"libxext6, libxfixes3, libxkbcommon0, libxrandr2, ca-certificates, fonts-liberation"
	fedora := strings.Fields("install -y alsa-lib at-spi2-atk atk cairo cups-libs dbus-libs libdrm mesa-libgbm nspr nss pango " +
		"libX11 libxcb libXcomposite libXdamage libXext libXfixes libxkbcommon libXrandr liberation-sans-fonts")
	for _, commands := range [][][]string{
		{{"apt-get", "update"}, {"apt-get", "satisfy", "-y", "--no-install-recommends", debian}},
		{append([]string{"dnf"}, fedora...)},
		{append([]string{"yum"}, fedora...)},
	} {
		if _, err := exec.LookPath(commands[0][0]); err != nil {
			continue
		}
		for i := range commands {
			if os.Geteuid() != 0 {
				commands[i] = append([]string{"sudo"}, commands[i]...)
			}
		}
		return commands, nil
	}
	return nil, fault.New(fault.Unsupported, "--with-deps needs apt-get, dnf or yum").
		WithNext("install Chromium from the system's packages, which brings its libraries")
}
