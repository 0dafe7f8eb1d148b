from glyphwire.cli import main

main()
