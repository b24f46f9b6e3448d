package compat

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"testing"
)

// fixtures gives the SHA-256 of each file that a release wrote, by its path in
// the repository. Add to it, and never change a line.
var fixtures = map[string]string{
	"internal/compat/testdata/4ec91d9/kinds.biota":      "adda9fad2f946544f27af2b4279dcd0a1f2f19ef2fa2ceb58860a614aed97c87",
	"internal/compat/testdata/4ec91d9/kinds.json":       "8fefbfc0c617103cf2dd2585c2d492934ccb42e8285cb4b47aa19382c3dc002d",
	"internal/compat/testdata/4ec91d9/kinds.replay":     "5a0fd3fee3530da8d58e2ca59dee6d733cc5bdb5b7d27ed505bcd90e016a3315",
	"internal/compat/testdata/4ec91d9/kinds.zstd.biota": "e33478aaa07d5a48903facf43b1ea748cb4c933504c99b476a85991fd7ce2196",
	"internal/compat/testdata/catalogs/kitchen.biota":   "2d5980db92deee126fcc63f3642f24b79171ba4d63e6fd6ce4ff9e7c1ef5930f",
	"internal/compat/testdata/catalogs/kitchen.json":    "ce137232fa9084344d941cd846dfc0375d3905490bd26a63cbf049cdf4547d9b",
	"internal/compat/testdata/catalogs/kitchen.replay":  "6bb3a9ad3cf5acfe8d502907ec56174225c492288aaa0928905dff07bd8472c3",
	"internal/compat/testdata/containers/yard.biota":    "d9c0d19b71ca629dd70d5b186d6b60e705349643ca830793a962704db095743b",
	"internal/compat/testdata/containers/yard.json":     "863f8c03dde2f317bfd38ac9b3c9bd04c97b51a67e163601534e286412a2cd06",
	"internal/compat/testdata/patches/orchard.biota":    "f8ae6cd6e36b77606d9d0b4b79e19a82e99f19c4656e1f6cfdf418ebe1329106",
	"internal/compat/testdata/patches/orchard.log":      "afe6ca2f43fa99cbd1c2deeeda8c741e4307e6554e5ce898b28293060c854c81",
	"internal/compat/testdata/patches/orchard.patch":    "c4428df64294c913b894bee67e6c683e30a110f5b71bd425178cd1542b22bb3a",
	"internal/compat/testdata/text/texts.json":          "fe7de651b0f45bbb0563ea6d8284be32fcfa5acff1781406ca5f09d68589c2cf",
	"replay/testdata/format1.replay":                    "7ba5e0abd0bd8db7532dcbef629cd9a675f83e6c34bfb6cb006b479d66327daa",
	"save/testdata/format1/zoo.biota":                   "280c1187f6db305f9fe40772c4f70cd7fafafeb58c3862f4613df01f151de054",
	"save/testdata/format1/zoo.json":                    "4939de44c912381a695e6db26a105944b3efeae6bc7fedd8a433a46f0139866b",
	"save/testdata/format1/zoo.zstd.biota":              "f130b6e6c692424cf8a50b40ee765de3c324974e4264dbce81d3981d17d4fbc0",
}

func TestFixturesAreNeverRewritten(t *testing.T) {
	for path, want := range fixtures {
		if got := fmt.Sprintf("%x", sha256.Sum256(readFile(t, "../../"+path))); got != want {
			t.Errorf("%s is not the file that was released: restore it from git, and mend the code that disagrees with it", path)
		}
	}
}

func TestEveryFixtureIsPinned(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/*")
	must(t, err)
	for _, path := range paths {
		if path = "internal/compat/" + filepath.ToSlash(path); fixtures[path] == "" {
			t.Errorf("%s has no SHA-256: add it to fixtures", path)
		}
	}
}
