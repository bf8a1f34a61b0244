from cronmod_node.cli import main

main(prog_name="cronmod")
