from hf_bilingual.cli import main

raise SystemExit(main())
