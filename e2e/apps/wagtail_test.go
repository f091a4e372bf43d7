//go:build apps && unix

package apps

import (
	"bytes"
	"image"
	"image/png"
	"regexp"

	"skeg/e2e/apps/bed"
	"skeg/internal/testkit"
)

const (
	wagtailData = "site/db.sqlite3"
	articles    = "select title from wagtailcore_page join home_article on page_ptr_id = id order by id"
)

var blockKey = regexp.MustCompile(` data-block-key="\w+"`)

var wagtailJobs = []job{
	{"a validation error", func(a *agent) {
		a.do("open", a.app.Login.URL)
		a.logIn(bed.Password).brings(`navigated: "Dashboard`)
		a.do("open", a.app.Start)
		a.click(`link "Add child page"`)
		a.click(`link "Article"`)
		a.click(`button "More actions"`)
		// The editor's own saving of a draft is refused too.
		a.allowing("/article/3/ → 400").click(`button "Publish"`).shows("This field is required.").brings(`invalid: textbox "Title*"`)
		a.judge("Tide table 2024\nTide table 2025\nTide table 2026\nFerry times\nOld notice", a.query(wagtailData, articles))
	}},
	{"publish a page with a date, rich text, an image and a block", func(a *agent) {
		var picture bytes.Buffer
		testkit.Must(a.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 48, 32))))
		const draftRefused = "/article/3/ → 400" // the editor's own saving of the empty page may come only now
		a.allowing(draftRefused).look().allowing(draftRefused).do("form", a.ref(the(`textbox "Title*"`)), "Regatta", a.ref(the(`textbox "Date"`)), "2027-06-12").says(`: "Regatta"`, `: "2027-06-12"`)
		intro := a.ref(the("textbox ["))
		a.do("fill", intro, "--markdown", "Boats gather at noon\n\nBring *oars*").says(`*oars*`)
		a.do("selecttext", intro, "at noon")
		a.click(`button "Bold`)
		a.do("replace", intro, "noon", "dawn").says("gather at dawn")
		a.do("get", "value", intro, "--markdown").says("Boats gather **at dawn**\n\nBring *oars*")
		a.click(`button "Choose an image"`)
		a.click(`tab "Upload"`)
		a.on("upload", the(`button "File*"`), a.s.Write("pier.png", picture.String())).says(`: "pier.png"`, `: "pier"`)
		a.click(`button "Upload"`).brings("POST /admin/images/chooser/create/ → 200", "gone: dialog")
		a.look().click(`button "Insert a block"`)
		a.click(`option "Heading"`)
		a.on("fill", the("textbox [", "body-0-value"), "Programme").says(`: "Programme"`)
		a.click(`button "More actions"`)
		a.click(`button "Publish"`).shows("Page 'Regatta' created and published.")
		page := a.query(wagtailData, `select live, date, intro, image.title, width, body ->> '$[0].type', body ->> '$[0].value'
			from home_article join wagtailcore_page page on page.id = page_ptr_id join wagtailimages_image image on image.id = photo_id`)
		a.judge("1|2027-06-12|<p>Boats gather <b>at dawn</b></p><p>Bring <i>oars</i></p>|pier|48|heading|Programme", func() string { return blockKey.ReplaceAllString(page(), "") })
	}},
	{"delete two chosen rows", func(a *agent) {
		a.on("check", the(`checkbox "Select"`, "Tide table 2024")).says("1 page selected")
		a.on("check", the(`checkbox "Select"`, "Old notice")).says("2 pages selected")
		a.click(`link "Delete selected pages"`).brings(`navigated: "Delete 2 pages`)
		a.click(`button "Yes, delete"`).shows("2 pages have been deleted")
		a.judge("Tide table 2025\nTide table 2026\nFerry times\nRegatta", a.query(wagtailData, articles))
	}},
}
