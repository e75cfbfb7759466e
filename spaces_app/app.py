"""What a Space runs. There this folder is the root, so the app is imported as `demo`."""

from demo import launch

if __name__ == "__main__":
    launch()
