from sigcrawl.cli import main

main(prog_name="sigcrawl")
