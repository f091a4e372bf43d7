package e2e

import (
	"bytes"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

func TestErrorsOfAPageThatWasLeft(t *testing.T) {
	t.Parallel()
	play(t, []scenario{{
		name: "by a click, by its own script, and as it throws",
		html: `<a href="{{OTHER}}/second">On</a><script>throw new Error('at load')</script>`,
		pages: testkit.Pages{
			"/second": `<script>throw new Error('second')</script>`,
			"/form":   `<form action="/bounce" onsubmit="missing(); return false"><button>Send</button></form>`,
			"/bounce": `<script>location.replace('/end'); throw new Error('on the way')</script>`,
			"/end":    `<button onclick="broken()">Idle</button>`,
		},
		script: `
		$ eval "new Promise(done => setTimeout(() => { done(); throw new Error('later') }))"
		$ click a
		$ eval "location.href = '/form'"
		$ wait form
		$ errors
		~ ^✗ Error: at load\n✗ Error: later\n✗ Error: second\n
		+ may be missing
		$ click button
		$ wait text=Idle
		$ errors
		+ ✗ ReferenceError: missing is not defined
		+ ✗ Error: on the way
		$ click button
		+ broken is not defined
		$ errors
		~ on the way\n✗ ReferenceError: broken is not defined\n$`,
	}})
}

func TestVitalsNameWhatIsToBlame(t *testing.T) {
	t.Parallel()
	const seen = `$ eval "new Promise(done => new PerformanceObserver(() => done()).observe({type: '%s', buffered: true}))"`
	play(t, []scenario{{
		name: "a page that jumps and stalls",
		html: `<div id=gap></div><h1 style="font-size:90px;height:500px;margin:0;background:tan">Big news</h1>
			<button style="position:fixed;top:0;right:0" onclick="for (const end = Date.now() + 600; Date.now() < end;); this.after('Done')">Stall</button>`,
		handlers: map[string]http.HandlerFunc{"/blank": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/html") }},
		script: strings.Replace(seen, "%s", "largest-contentful-paint", 1) + `
		$ vitals
		~ LCP  \d+ ms \(.*\), largest: heading "Big news" \[ref=(?P<big>e\d+)\]
		+ CLS  0.000 (good)
		+ INP  none
		~ TTFB \d+ ms
		$ get text @{big}
		+ Big news
		$ eval "gap.style.height = '400px'"
		` + strings.Replace(seen, "%s", "layout-shift", 1) + `
		$ click button
		$ vitals
		~ CLS  0\.[23]\d\d \(.*\), moved: heading "Big news" \[ref={big}\]
		~ INP  \d{3,} ms \(poor\), slowest: button "Stall" \[ref=e\d+\]
		$ vitals {{URL}}/blank --json
		+ "lcp":null
		+ "inp":null`,
	}})
}

func TestDiffScreenshot(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.OK("set", "viewport", "300", "200", "2")
	s.Open(`<style>body {margin: 0; height: 600px} html {scrollbar-width: none} button {all: unset; position: absolute; width: 50px; height: 20px; background: navy}</style>
		<button aria-label=Same style="left:10px;top:10px"></button><button id=near aria-label=Near style="left:100px;top:10px"></button>
		<div id=pane style="position:absolute;top:400px;left:40px;width:200px;height:100px"><button id=far aria-label=Far style="left:20px;top:30px"></button></div>`)
	s.OK("screenshot", "view.png")
	s.OK("screenshot", "--full", "full.png")
	s.Want("No pixel differs", "diff", "screenshot", "--baseline", "view.png")

	s.Eval("near.style.background = 'gold'")
	text := s.OK("diff", "screenshot", "-b", "view.png", "-o", "diff.png")
	testkit.Contains(t, text, "1.67% differs: 4000 of 240000 pixels", "region: 100×40 at 200,20", `control: button "Near"`, s.Path("diff.png"))
	testkit.Lacks(t, text, "Same", "Far")
	drawn, err := png.Decode(strings.NewReader(fileText(t, s.Path("diff.png"))))
	testkit.Must(t, err)
	if red := (color.RGBA{R: 255, A: 255}); drawn.At(210, 30) != red || drawn.At(30, 30) == red {
		t.Errorf("the changed button is drawn as %v, and the other as %v", drawn.At(210, 30), drawn.At(30, 30))
	}
	testkit.Contains(t, s.OK("diff", "screenshot", "-b", "view.png", "--threshold", "1"), "4000 pixels changed by less than the threshold")

	s.OK("screenshot", "#pane", "pane.png")
	s.Eval("near.style.background = ''; far.style.background = 'gold'")
	for _, view := range [][]string{{"-b", "full.png", "--full"}, {"-b", "pane.png", "-s", "#pane"}} {
		text = s.OK(append([]string{"diff", "screenshot", "-o", "diff.png"}, view...)...)
		testkit.Contains(t, text, "differs: 4000 of", `control: button "Far"`)
		testkit.Lacks(t, text, "Same", "Near")
	}
	testkit.Contains(t, s.OK("diff", "screenshot", "-b", "pane.png", "-o", "diff.png"), "size: 600×400, and the baseline is 400×200")

	s.Fails(fault.FileError, "diff", "screenshot", "-b", "absent.png")
	s.Fails(fault.FileError, "diff", "screenshot", "-b", s.Write("cut.png", fileText(t, s.Path("view.png"))[:100]))
	s.Fails(fault.BadArgument, "diff", "screenshot", "-b", "view.png", "-o", "./view.png")
	s.Fails(fault.BadArgument, "diff", "screenshot", "-b", "view.png", "-t", "2")
}

func TestRecordedVideoShowsBothPages(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.OK("set", "viewport", "900", "200")
	// Each page ends its own take, once it has been drawn often enough for the camera to have seen it.
	const drawn = `<script>drawn = (async () => { for (let i = 0; i < 30; i++) { document.body.textContent = i; await new Promise(requestAnimationFrame) } })()</script>`
	site := testkit.Serve(t, testkit.Pages{"/red": `<body style="background:red">` + drawn, "/blue": `<body style="background:blue">` + drawn})
	s.Fails(fault.Refused, "record", "stop")
	s.Fails(fault.BadArgument, "record", "start", "take.webm")
	s.Fails(fault.BadArgument, "record", "start", "take.mp4", "--fps", "0")
	s.Fails(fault.FileError, "record", "start", s.Write("file", "")+"/take.mp4")
	s.OK("record", "start", "take.mp4", site.URL+"/blue", "--fps", "10")
	s.Fails(fault.Refused, "record", "start", "other.mp4")
	for _, address := range []string{site.URL + "/red", site.Other + "/blue"} {
		s.OK("open", address)
		s.Eval("drawn")
	}
	testkit.Contains(t, s.Fails(fault.Refused, "tab", "close").Error, "would drop the video")
	testkit.Must(t, os.Mkdir(s.Path("take.mp4"), 0o700))
	s.Fails(fault.FileError, "record", "stop")
	testkit.Must(t, os.Remove(s.Path("take.mp4")))
	s.Want("✓ Video saved to "+s.Path("take.mp4"), "record", "stop")
	s.Fails(fault.Refused, "record", "stop")

	video := []byte(fileText(t, s.Path("take.mp4")))
	site.Handle("/take.mp4", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "take.mp4", time.Time{}, bytes.NewReader(video))
	})
	testkit.Contains(t, s.Eval(`(async () => {
		const video = Object.assign(document.createElement('video'), {src: URL.createObjectURL(await (await fetch('/take.mp4')).blob())});
		await new Promise((loaded, failed) => Object.assign(video, {onloadeddata: loaded, onerror: failed}));
		const canvas = new OffscreenCanvas(1, 1).getContext('2d'), colours = [];
		for (let step = 1; step <= 16; step++) {
			await new Promise(seeked => Object.assign(video, {onseeked: seeked, currentTime: video.duration * step / 16}));
			canvas.drawImage(video, video.videoWidth / 2, video.videoHeight / 2, 1, 1, 0, 0, 1, 1);
			const [red, , blue] = canvas.getImageData(0, 0, 1, 1).data;
			if (Math.abs(red - blue) > 200) colours.push(red > blue ? 'red' : 'blue');
		}
		return colours.join(' ') + ', ' + video.videoWidth + ' wide';
	})()`), "red blue", ", 900 wide")
}
