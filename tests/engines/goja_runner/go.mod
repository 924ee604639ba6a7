module denylog/goja_runner

go 1.23.0

require (
	github.com/dop251/goja v0.0.0-20200831102558-9af81ddcf0e1
	github.com/elastic/go-ucfg v0.8.8
)

require (
	github.com/dlclark/regexp2 v1.4.0 // indirect
	github.com/go-sourcemap/sourcemap v2.1.2+incompatible // indirect
	golang.org/x/text v0.28.0 // indirect
	gopkg.in/yaml.v2 v2.4.0 // indirect
)

replace github.com/dop251/goja => github.com/elastic/goja v0.0.0-20190128172624-dd2ac4456e20
