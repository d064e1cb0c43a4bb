import sys

from semdecode.cli import main

sys.exit(main())
