package e2e

import (
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"skeg/internal/fault"
	"skeg/internal/testkit"
)

const (
	tellFiles = `<script>const tell = (files) => [...files].forEach(async (f) => note(f.name + ' holds ' + await f.text()))</script>`
	// dropSheet takes files only on a sheet that it lays over itself when they come.
	dropSheet = tellFiles + `<section id=zone style="height:200px" ondragenter="sheet.hidden = false">Attachments</section>
		<div id=sheet hidden style="position:fixed;inset:0" ondragover="event.preventDefault()"
			ondrop="event.stopPropagation(); hidden = true; tell(event.dataTransfer.files); zone.textContent = 'Two attached'"></div>`
	filePicker = tellFiles + `<button id=pick onclick="setTimeout(async () => tell(await Promise.all((await showOpenFilePicker({multiple: true})).map((h) => h.getFile()))), 50)">Import</button>
		<button id=one onclick="showOpenFilePicker().catch((e) => note(e.name))">Import one</button>
		<script>const original = showOpenFilePicker; document.ondrop = () => note('the page saw a drop')</script>`
)

func TestUploadsAreReadBack(t *testing.T) {
	t.Parallel()
	s := testkit.New(t)
	s.Write("a.txt", "first")
	s.Write("b.txt", "second")
	playOn(t, s, []scenario{
		{name: "inputs", html: `<input id=keeps type=file><input id=takes type=file onchange="value = ''">
			<input id=refuses type=file onchange="value = ''; setCustomValidity('Pictures only')">
			<input id=cuts type=file multiple onchange="const d = new DataTransfer(); d.items.add(files[0]); files = d.files">
			<button onclick="Object.assign(document.createElement('input'), {type: 'file'}).click()">Attach</button>`, script: `
			$ --json upload '#keeps' a.txt
			+ "outcome":"confirmed"
			$ --json upload button a.txt
			+ "outcome":"confirmed"
			$ upload '#takes' a.txt
			+ sent, not confirmed: the page emptied the field
			$ upload '#cuts' a.txt b.txt
			+ the page changed the choice: it holds "a.txt"
			$! --json upload '#refuses' a.txt
			+ "code":"not_applied"`},
		{name: "an input that the page throws away", html: `<input type=file onchange="this.replaceWith('Not that kind')">`, script: `
			$ upload input a.txt
			+ sent, not confirmed`},
		{name: "a drop zone", html: dropSheet, script: `
			$ upload '#zone' a.txt b.txt
			+ sent, not confirmed: the files were dropped
			+ Two attached
			- new tab
			saw a.txt holds first
			saw b.txt holds second`},
		{name: "a drop zone in a frame of another site", html: `<iframe src="{{OTHER}}/inner" style="margin:90px"></iframe>`, pages: testkit.Pages{"/inner": tellFiles +
			`<div role=button ondragover="return false" ondrop="tell(event.dataTransfer.files); return false">Scans</div>`}, script: `
			$ snapshot -i
			~ "Scans" \[ref=(?P<zone>e\d+)
			$ upload @{zone} a.txt
			saw a.txt holds first`},
		{name: "no way in", html: `<p id=text>Text</p><p id=shut ondragover="event.dataTransfer.dropEffect = 'none'; return false" ondrop="note('dropped')">Full</p>`, script: `
			$! --json upload '#text' a.txt
			+ "code":"wrong_element"
			+ "acted":true
			$! upload '#shut' a.txt
			+ accepts no drop
			unseen dropped`},
		{name: "showOpenFilePicker", html: filePicker, script: `
			$ upload '#pick' a.txt b.txt
			+ sent, not confirmed: showOpenFilePicker
			saw a.txt holds first
			saw b.txt holds second
			unseen the page saw a drop
			$! upload '#one' a.txt b.txt
			+ takes one file
			saw AbortError
			$ eval 'showOpenFilePicker === original'
			+ true`},
	})
}

// samplePDF is larger than one piece, and holds bytes that are no text.
var samplePDF = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
	"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]>>endobj\n" + strings.Repeat("%\xff\xfe\x80 padding\n", 40000) + "trailer<</Root 1 0 R>>\n%%EOF\n"

func servePDF(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/pdf")
	w.Header().Set("Content-Disposition", `inline; filename="ticket.pdf"`)
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, samplePDF) // the browser may have moved on
}

func TestPDFs(t *testing.T) {
	t.Parallel()
	shared := testkit.New(t)
	saves := func(s *testkit.Skeg, target, path, file string) {
		s.T.Helper()
		s.OK("download", target, path)
		saved, err := os.ReadFile(s.Path(file))
		testkit.Must(s.T, err)
		testkit.Must(s.T, os.Remove(s.Path(file)))
		if string(saved) != samplePDF {
			s.T.Fatalf("the file has %d bytes, and is not the PDF of %d", len(saved), len(samplePDF))
		}
	}
	t.Run("a tab that holds one says so", func(t *testing.T) {
		s := shared.For(t)
		site := s.Open("")
		site.Handle("/doc", servePDF)
		for _, words := range [][]string{{"read", site.URL + "/doc"}, {"open", site.URL + "/doc"}, {"snapshot", "-i"}, {"read"}} {
			testkit.Contains(t, s.Run(words...).String(), "holds a PDF", "skeg download body FILE")
		}
		saves(s, "body", ".", "ticket.pdf")
	})
	t.Run("so do frames", func(t *testing.T) {
		s := shared.For(t)
		site := s.Open("")
		site.Handle("/doc", servePDF)
		for name, html := range map[string]string{"iframe": `<iframe src="{{OTHER}}/doc"></iframe>`, "embed": `<embed src=/doc type=application/pdf>`} {
			site.Page("/"+name, "<h1>Ticket</h1>"+html)
			s.OK("open", site.URL+"/"+name)
			testkit.Eventually(t, "the snapshot names the PDF in the "+name, func() bool { return strings.Contains(s.OK("snapshot", "-i"), "a PDF") })
			testkit.Contains(t, s.Run("read").String(), "PDF")
			saves(s, name, "framed.pdf", "framed.pdf")
		}
	})
	for name, html := range map[string]string{
		"in a new tab of another site": `<a id=get target=_blank href="{{OTHER}}/once">Ticket</a>`,
		"in answer to a form":          `<form method=post action=/once><button id=get>Ticket</button></form>`,
		"in a new frame":               `<button id=get onclick="document.body.append(Object.assign(document.createElement('iframe'), {src: '/once'}))">Ticket</button>`,
		"as a blob that is revoked": `<button id=get onclick="fetch('/once').then((r) => r.blob()).then((b) => {
			const url = window.URL.createObjectURL(b); window.open(url); window.URL.revokeObjectURL(url) })">Ticket</button>`,
	} {
		t.Run("one that comes once, "+name, func(t *testing.T) {
			s := shared.For(t).NewTab()
			var asked atomic.Int32
			s.Open(html).Handle("/once", func(w http.ResponseWriter, r *http.Request) {
				if asked.Add(1) == 1 {
					servePDF(w, r)
				}
			})
			saves(s, "#get", "once.pdf", "once.pdf")
			if n := asked.Load(); n != 1 {
				t.Errorf("the server was asked %d times", n)
			}
		})
	}
}

func TestABanOnDownloadsCoversPDFs(t *testing.T) {
	t.Parallel()
	s := testkit.Private(t)
	site := testkit.Serve(t, nil)
	site.Handle("/doc", servePDF)
	s.OK("--no-downloads", "open", site.URL+"/doc")
	s.Fails(fault.Refused, "download", "body", "doc.pdf")
}
