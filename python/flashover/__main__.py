import sys

from flashover.cli import main

sys.exit(main())
