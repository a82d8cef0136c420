"""The core: a short grammar of true generalisations, in the terms that phonologists use."""
