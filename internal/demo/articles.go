package demo

import (
	"slices"
	"strings"
)

type article struct {
	Slug, Title, Topic string
	Paragraphs         []string
}

// Summary is the article's first sentence.
func (a article) Summary() string {
	sentence, _, _ := strings.Cut(a.Paragraphs[0], ". ")
	return strings.TrimSuffix(sentence, ".") + "."
}

// loadArticles reads articles.txt, where a line "# Title | Topic" starts an article and any other is a paragraph.
func loadArticles() []article {
	text, _ := files.ReadFile("articles.txt") // embedded, so it is there
	var articles []article
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			title, topic, _ := strings.Cut(heading, " | ")
			slug := strings.ReplaceAll(strings.ToLower(title), " ", "-")
			articles = append(articles, article{Slug: slug, Title: title, Topic: topic})
		} else if line != "" {
			last := &articles[len(articles)-1]
			last.Paragraphs = append(last.Paragraphs, line)
		}
	}
	return articles
}

// search returns the articles that hold every word, those that hold them in the title first.
func search(articles []article, query string) []article {
	words := strings.Fields(strings.ToLower(query))
	holdsAll := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	var inTitle, inText []article
	for _, a := range articles {
		if holdsAll(a.Title) {
			inTitle = append(inTitle, a)
		} else if holdsAll(a.Title + " " + a.Topic + " " + strings.Join(a.Paragraphs, " ")) {
			inText = append(inText, a)
		}
	}
	return append(inTitle, inText...)
}

type articleList struct {
	Query    string
	Articles []article
}

func (s *Site) home(*visit) response {
	return showPage("home", "A place to practise", articleList{Articles: inOrder(s.look, s.articles[:3])})
}

func (s *Site) listArticles(v *visit) response {
	query := strings.TrimSpace(v.Form.Get("q"))
	title := "Articles"
	if query != "" {
		s.searches = append(s.searches, query)
		title = "Search: " + query
	}
	return showPage("articles", title, articleList{query, search(inOrder(s.look, s.articles), query)})
}

func (s *Site) showArticle(v *visit) response {
	i := slices.IndexFunc(s.articles, func(a article) bool { return a.Slug == v.PathValue("slug") })
	if i < 0 {
		return notFound(v)
	}
	this, next := s.articles[i], s.articles[(i+1)%len(s.articles)]
	s.opened = append(s.opened, this.Title)
	return showPage("article", this.Title, struct{ This, Next article }{this, next})
}
