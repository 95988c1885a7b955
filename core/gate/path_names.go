package gate

// What a path's names say about it. Stars stand for any text.
const (
	// regenerableNames are rebuilt by a tool wherever they lie.
	regenerableNames = `node_modules bower_components jspm_packages __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis
		.tox .nox .eggs *.egg-info *.dist-info .ipynb_checkpoints htmlcov .nyc_output .next .nuxt .output .svelte-kit .astro .angular
		.docusaurus .expo .turbo .nx .vite .parcel-cache .sass-cache .eslintcache .stylelintcache .rollup.cache .webpack .swc .serverless
		.aws-sam cdk.out .terragrunt-cache .dart_tool .stack-work dist-newstyle .zig-cache zig-cache zig-out DerivedData Pods .build
		_build _site .jekyll-cache storybook-static playwright-report blob-report test-results allure-results allure-report cmake-build-*
		CMakeFiles bazel-* .venv .venv* venv venv-* venv_* *-venv *_venv .pnpm-store .phpunit.cache .cxx .externalNativeBuild .elixir_ls
		.bloop .metals .ccls-cache .DS_Store .AppleDouble __MACOSX .doctrees doctrees .benchmarks .pytype .pyre .wrangler .open-next .contentlayer
		*.dSYM *.xcresult xcuserdata autom4te.cache .lake elm-stuff .shadow-cljs .cpcache .direnv .devenv __pypackages__ .react-router
		.vs .wireit .metro-cache`

	// outputNames are build output, unless they lie among source files or data.
	outputNames = `build builds *-build *_build dist out output outputs target
		obj coverage lib-cov .coverage* cache caches .cache *-cache *_cache .*cache tmp .tmp temp .temp logs log generated __generated__
		.gradle .terraform .vercel .netlify vendor deps artifacts .artifacts TestResults test-output test-reports result_images`

	// variantNames follow an output name, as in build-debug or dist_esm.
	variantNames = `debug release dev prod test tests tmp temp old new ci cache out output artifacts report reports html docs esm cjs types ssr tsc web
		electron ios android linux mac macos win windows wasm arm x amd asan tsan clang gcc static cov`

	// foreignOutputs are the few output names that are trusted outside the project, where less is known.
	foreignOutputs = "build dist target coverage cache .cache tmp .gradle .terraform"

	// projectOutputs are build output at these places in a project.
	projectOutputs = `bin .bin */bin env site release debug Debug Release reports public/build public/assets public/packs public/hot
		.yarn/cache .yarn/unplugged Carthage/Build cypress/videos cypress/screenshots cypress/downloads docs/html staticfiles
		storage/framework/cache storage/framework/views storage/logs resources/_gen wheelhouse gen .bundle .husky/_`

	// committedOutputs are made by a tool even where Git tracks them.
	committedOutputs = "vendor dist *generated*"

	// scratchNames are what people and agents call a folder made for one experiment.
	scratchNames = `repro repro.* repro_* repro-* reproduce reproduce.* reproduce_* reproduce-* reproduction* *_repro *-repro
		proj myproj foo Temp scratch scratch_* scratch-* .scratch scratchpad tmp_* tmp-* tmp.* temp_* temp-*
		*_tmp *-tmp *.tmp *_temp *-temp test_app* testapp* test_proj* testproj* test-proj* test-app* test_pkg* test_package* test_dir* testdir*
		test_output* test_repro* test_env test_docs test_issue* test_bug* test_tmp* debug_* dummy dummy_* mre mwe
		*_test_app *_test_project tmptest* testenv test_venv`

	// experimentWords are weaker signs than scratchNames, and count only for a folder that is not there.
	experimentWords = `repro reproduce reproducer reproduction issue bug debug demo sample example dummy fake minimal mini tmp temp scratch trial probe sandbox playground
		experiment verify verification edge foo bar myapp myproject mysite mypkg mypackage mymodule testcase testsite workdir`
	// testSupportWords make a name with "test" in it part of a test suite.
	testSupportWords = "util utils helper helpers fixture fixtures suite suites support unit integration e"

	// layoutNames are the folders, other than sourceNames, that projects are commonly made of.
	layoutNames = `app apps api server client frontend backend web www core common shared packages libs plugins test tests spec __tests__
		fixtures doc docs examples public static templates config scripts tools infra deploy notebooks notes content`

	// sourceNames hold what someone wrote or collected. A folder called build or cache inside one is not output.
	sourceNames = `src source sources lib components pages routes features modules services controllers migrations internal pkg cmd include .git .github
		` + keptNames

	// keptNames hold files that are kept on purpose, whatever they are called.
	keptNames = "backup backups uploads Documents Desktop Pictures Photos Movies Music"

	dataNames = "data dataset datasets db database media assets images photos files documents exports archive storage results models customer customers user users"

	junkFiles = `*.pyc *.pyo *.py[co] *.py[cod] .zcompdump* *.lock.hcl *.o *.obj *.a *.so *.class *.d *.gcda *.gcno *.log *.log.* *.tmp *.temp *.bak *.orig *.rej *.swp *.swo *~ *.pid
		*.lock *.sock *.cache *.map *.tsbuildinfo *.out *.prof *.pprof *.profraw *.profdata *.lcov *.cover *.aux *.toc *.synctex.gz *.whl *.egg *.tgz *.beam *.hi
		*.test *.retry *.tfplan *.snap.new *.g.dart *.pb.go *_pb2.py *.min.js *.min.css *.mo *.stackdump ._* .DS_Store Thumbs.db nohup.out core.dump
		.coverage .coverage.* coverage.* package-lock.json pnpm-lock.yaml bun.lockb go.sum`

	// fileExtensions mark a name as one file, whatever options rm is given.
	fileExtensions = `.py .js .mjs .cjs .jsx .ts .tsx .go .rs .rb .php .java .kt .swift .c .h .cc .cpp .cs .sh .sql .html .css .scss .vue .md .rst
		.txt .json .jsonl .yaml .yml .toml .ini .cfg .conf .xml .csv .tsv .png .jpg .jpeg .gif .svg .pdf .zip .gz .tar .xz .bz2 .dot .patch .diff
		.db .sqlite .sqlite3 .ipynb .tex .jar .war .exe .dmg .deb .apk .wasm .dump .snap .mdx .svelte .astro .dart .ex .exs .lua
		.scala .hpp .less .proto .graphql .prisma .tf .webp .ico .mp3 .mp4 .wav .pkl .npy .parquet .xlsx .docx .plist`

	// sweptExtensions are by-products often enough that deleting all of them in one folder of a project passes.
	sweptExtensions = ".png .svg .dot .pdf .zip .gz .tar .patch .diff .jar .exe .deb .apk .wasm"

	databaseFiles = "*.db *.sqlite *.sqlite3 *.duckdb *.rdb *.aof *.mdb *.dump *.sql.gz *.tfstate *.tfstate.backup"

	// homeCaches are paths in the home folder that tools fill again.
	homeCaches = `.cache tmp .tmp temp .npm .pnpm-store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp .gradle/caches .gradle/daemon
		.gradle/wrapper .m2/repository .ivy2/cache .cargo/registry .cargo/git go/pkg .nuget/packages .composer/cache .pub-cache .cocoapods
		.ccache .conda/pkgs .local/share/virtualenvs .local/share/pnpm/store .terraform.d/plugin-cache .kube/cache .aws/cli/cache .aws/sso/cache
		.android/cache .expo .electron Library/Caches Library/Logs Library/pnpm/store Library/Developer/Xcode/DerivedData
		Library/Developer/CoreSimulator/Caches`

	// personalFolders are paths in the home folder where even one file is worth a question.
	personalFolders = "Documents Desktop Pictures Photos Movies Videos Music Dropbox backup backups Library/Mail Library/Messages"
	startupFiles    = ".bashrc .bash_profile .profile .zshrc .zprofile .zshenv .gitconfig .bash_history .zsh_history .config/fish/config.fish"

	tempFolders   = "/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm"
	systemCaches  = "/var/cache /var/lib/apt/lists"
	systemFolders = "/bin /boot /dev /etc /lib /lib64 /proc /sbin /sys /usr /var /System /Library /Applications /private/etc /private/var"
	// addedSoftware are the parts of systemFolders where people put and remove single files as a matter of course.
	addedSoftware = "/usr/local /usr/src /var/run /var/lock /var/log /var/www /etc/apt /etc/yum.repos.d /etc/nginx /etc/systemd/system /etc/profile.d /etc/docker"
)
