import sys

from denylog.cli import main

sys.exit(main())
